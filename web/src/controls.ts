// A control for each parameter, reading and assumption: its value, and whether it is held or swept.

import { settingsOf } from "./analysis";
import type { Description, Param, Role } from "./calls";
import { byId, h, select, textInput } from "./dom";
import type { Session } from "./session";
import type { Setting } from "./work";

const ROLE_NAMES: [Role, string][] = [["held", "Hold"], ["across", "Across"], ["down", "Down"], ["series", "Series"], ["panels", "Panels"]];
const GROUPS: [Param["kind"], string][] = [["param", ""], ["reading", "Readings of unclear rules"], ["assume", "Assumptions"]];

export class Controls {
  private description: Description | null = null;
  private drawn = "";

  constructor(private readonly session: Session) {}

  /** They are made anew only if they must be, as a drag would end with its slider. */
  draw(description: Description, isForced = false): void {
    this.description = description;
    const settings = settingsOf(this.session.work, description);
    const shape = JSON.stringify([description.params, settings.map(({ role }) => role)]);
    if (shape === this.drawn && !isForced) return;
    this.drawn = shape;
    const focused = byId("controls").contains(document.activeElement) && document.activeElement?.ariaLabel;
    const group = ([kind, title]: [Param["kind"], string]) => {
      const own = description.params.flatMap((param, at) => (param.kind === kind && param.byCase !== false && settings[at] ? [[param, settings[at]] as const] : []));
      // What the analysis sweeps is what its reader came for.
      own.sort(([a], [b]) => Number(a.role === "held") - Number(b.role === "held"));
      return own.length > 0 ? [title && h("h3", {}, title), ...own.map(([param, setting]) => this.control(param, setting))] : [];
    };
    const hint = h("p", { className: "quiet" }, "Each ", h("code", {}, "param"), " of the rule gets a control here.");
    byId("controls").replaceChildren(...(settings.length > 0 ? GROUPS.flatMap(group) : [hint]));
    [...byId("controls").querySelectorAll<HTMLElement>("input, select")].find((field) => field.ariaLabel === focused)?.focus();
  }

  private control(param: Param, setting: Setting): HTMLElement {
    const roles = select(`${param.title}: hold or sweep`, ROLE_NAMES.slice(param.byCase ? 1 : 0), setting.role);
    roles.className = "role";
    roles.onchange = () => this.giveRole(param, roles.value as Role);
    const title = h("span", { className: "title", title: `${param.name}: ${param.doc}` }, param.title);
    const control = h("div", { className: `knob ${setting.role}` }, title, roles, ...(param.byCase ? [] : this.fields(param, setting)));
    control.dataset.name = param.name;
    return control;
  }

  private fields({ name, title, stops, isNumber }: Param, { role, value }: Setting): HTMLElement[] {
    const set = (value: string) => this.set([{ name, role, value }]);
    const typed = textInput(role === "held" ? `${title}: value` : `${title}: values`, value, role === "held" ? "" : "1..6, or all");
    typed.oninput = () => set(typed.value);
    if (role !== "held" || stops.length === 0) return [typed];
    if (!isNumber) {
      const options = stops.some(([own]) => own === value) ? stops : [[value, value] as [string, string], ...stops];
      const choices = select(title, options, value);
      choices.onchange = () => set(choices.value);
      return [choices];
    }
    const slider = h("input", { type: "range", min: "0", max: String(stops.length - 1), ariaLabel: title });
    const follow = () => {
      const place = stops.findIndex(([own]) => own === typed.value.trim());
      if (place >= 0) slider.value = String(place);
      slider.ariaValueText = typed.value;
    };
    follow();
    typed.className = "short";
    typed.addEventListener("input", follow);
    slider.oninput = () => set((slider.ariaValueText = typed.value = stops[Number(slider.value)]?.[0] ?? value));
    return [slider, typed];
  }

  /** Two cannot run across, so the one that did takes the other's old role. */
  private giveRole(param: Param, role: Role): void {
    if (!this.description) return;
    const { params } = this.description;
    const settings = settingsOf(this.session.work, this.description);
    const withRole = (own: Param, role: Role): Setting => {
      const now = settings[params.indexOf(own)];
      const staysSwept = now && now.role !== "held" && role !== "held";
      return { name: own.name, role, value: staysSwept ? now.value : role === "held" ? own.value : own.values };
    };
    const old = settings[params.indexOf(param)]?.role ?? "held";
    const rival = params.find((other, at) => other !== param && settings[at]?.role === role && role !== "held" && role !== "panels");
    this.set([withRole(param, role), ...(rival ? [withRole(rival, rival.byCase && old === "held" ? "panels" : old)] : [])]);
    this.draw(this.description);
  }

  private set(settings: Setting[]): void {
    const { trying } = this.session.work;
    trying.settings = [...trying.settings.filter(({ name }) => settings.every((setting) => setting.name !== name)), ...settings];
    this.session.changed();
  }
}
