//! Drives headless Chromium through its DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::common::Sandbox;

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";
/// Only so that a browser that has hung fails the test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    process: Child,
    messages: mpsc::Receiver<Json>,
    session: Json,
    calls: u64,
    events: Vec<Json>,
    _profile: tempfile::TempDir,
}

fn program() -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    NAMES
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|path| path.is_file())
}

fn messages(pipe: ChildStdout) -> mpsc::Receiver<Json> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let texts = BufReader::new(pipe).split(0).map_while(Result::ok);
        texts
            .filter_map(|text| serde_json::from_slice(&text).ok())
            .try_for_each(|message| sender.send(message))
    });
    receiver
}

impl Browser {
    /// `None`, with a notice, where there is no browser. Under CI that is a failure.
    pub fn start() -> Option<Self> {
        let Some(program) = program() else {
            assert!(std::env::var_os("CI").is_none(), "CI needs one of {NAMES:?} on PATH");
            // Written directly, as the test harness hides what `eprintln!` prints.
            _ = writeln!(std::io::stderr(), "SKIPPED a browser test: none of {NAMES:?} is on PATH");
            return None;
        };
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium reads descriptor 3 and writes descriptor 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let messages = messages(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            messages,
            session: Json::Null,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        );
        browser.session = attached["sessionId"].clone();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    fn receive(&mut self) -> Json {
        let message = self.messages.recv_timeout(PATIENCE).expect("the browser answers");
        if message["method"].is_string() {
            self.events.push(message.clone());
        }
        message
    }

    pub fn call(&mut self, method: &str, params: Json) -> Json {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
        }
    }

    pub fn visit(&mut self, url: &str) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": url}));
        self.wait_for_load();
    }

    /// Until a page has loaded since the last time that this was asked.
    pub fn wait_for_load(&mut self) {
        let is_load = |event: &Json| event["method"] == "Page.loadEventFired";
        while !self.events.iter().any(is_load) {
            self.receive();
        }
        self.events.retain(|event| !is_load(event));
    }

    pub fn evaluate(&mut self, expression: &str) -> Json {
        let outcome = self.call(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true}),
        );
        assert!(outcome["exceptionDetails"].is_null(), "{expression}: {outcome}");
        outcome["result"]["value"].clone()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.evaluate(&format!("document.querySelector({}).textContent", json!(selector)))
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn press_right_arrow_on(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector({}).focus()", json!(selector)));
        self.press(json!({"key": "ArrowRight", "windowsVirtualKeyCode": 39}));
    }

    pub fn press_shift_tab(&mut self) {
        self.press(json!({"key": "Tab", "windowsVirtualKeyCode": 9, "modifiers": 8}));
    }

    fn press(&mut self, mut key: Json) {
        for kind in ["keyDown", "keyUp"] {
            key["type"] = kind.into();
            self.call("Input.dispatchKeyEvent", key.clone());
        }
    }

    pub fn open(&mut self, sandbox: &Sandbox, page: &str) -> String {
        let url = format!("file://{}", sandbox.path(page).display());
        self.visit(&url);
        url
    }

    /// `scheme` is `light` or `dark`.
    pub fn use_screen(&mut self, width: u32, scheme: &str) {
        let size =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 600});
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
    }

    pub fn wait_until(&mut self, condition: &str) {
        self.evaluate(&format!(
            "new Promise(done => setInterval(() => ({condition}) && done(), 20))"
        ));
    }

    pub fn point_at(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const target = document.querySelector({}); target.scrollIntoView({{block: 'center', inline: 'center'}});
               const box = target.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseMoved", "x": middle[0], "y": middle[1]}),
        );
    }

    /// Uncaught exceptions, and whatever else reached the console.
    pub fn complaints(&self) -> Vec<&Json> {
        let kinds = ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"];
        self.events
            .iter()
            .filter(|event| kinds.iter().any(|kind| event["method"] == *kind))
            .collect()
    }

    /// All that was fetched from outside the page's own text.
    pub fn requests(&self) -> Vec<&str> {
        let requests =
            self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        requests
            .filter_map(|event| event["params"]["request"]["url"].as_str())
            .filter(|url| !url.starts_with("data:"))
            .collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // The browser shuts down, with all its processes, when its pipe closes.
        drop(self.process.stdin.take());
        if std::thread::panicking() {
            _ = self.process.kill();
        }
        _ = self.process.wait();
    }
}
