//! `run --watch`, and its server.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::common::{Sandbox, csv_rows, number};
use crate::{DUEL_RULE, duel};

/// Only so that a program that has hung fails the test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Watch {
    process: Child,
    lines: mpsc::Receiver<String>,
    pub url: String,
}

impl Watch {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::with_method(sandbox, "exact")
    }

    pub fn with_method(sandbox: &Sandbox, method: &str) -> Self {
        let mut command = sandbox.command(&["run", "duel.toml", "--watch", "--method", method]);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (process.stderr.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(stderr)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut watch = Self { process, lines, url: String::new() };
        watch.url = watch.line_with("http://").rsplit(' ').next().unwrap().to_owned();
        watch
    }

    fn line_with(&self, words: &str) -> String {
        std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE).expect(words))
            .find(|line| line.contains(words))
            .unwrap()
    }

    /// The server's address, and the report's path.
    fn place(&self) -> (&str, &str) {
        let rest = self.url.strip_prefix("http://").unwrap();
        rest.split_at(rest.find('/').unwrap())
    }

    fn get(&self, path: &str, host: &str) -> String {
        self.ask("GET", path, host)
    }

    fn ask(&self, verb: &str, path: &str, host: &str) -> String {
        let (mut stream, mut response) =
            (TcpStream::connect(self.place().0).unwrap(), String::new());
        write!(stream, "{verb} {path} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// As many editors save.
pub fn save_by_renaming(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write("unsaved", text);
    fs::rename(sandbox.path("unsaved"), sandbox.path(file)).unwrap();
}

fn assert_even_sides_win(sandbox: &Sandbox, of_36: f64) {
    let first = &csv_rows(&sandbox.read("output/duel/measures.csv"))[0];
    assert!((number(first, "estimate") * 36.0 - of_36).abs() < 1e-9, "{first:?}");
}

#[test]
fn a_mistake_keeps_the_last_report_and_the_next_save_replaces_it() {
    let sandbox = duel();
    let watch = Watch::start(&sandbox);
    let report = sandbox.read("output/duel/report.html");

    save_by_renaming(&sandbox, "duel.rule", &DUEL_RULE.replace("d6 + attack", "d6 + atack"));
    watch.line_with("atack");
    assert_eq!(sandbox.read("output/duel/report.html"), report);
    assert_even_sides_win(&sandbox, 15.0);

    save_by_renaming(&sandbox, "duel.rule", &DUEL_RULE.replace("d6 + attack", "d6 + 1 + attack"));
    watch.line_with("Refreshed");
    assert_even_sides_win(&sandbox, 21.0);
}

#[test]
fn a_used_rule_is_watched_even_if_it_was_missing_at_the_start() {
    let sandbox = duel();
    let rule = DUEL_RULE.replace("d6 + attack", "d6 + edge().pips + attack");
    sandbox.write("duel.rule", format!("use \"parts/edge\"\n{rule}"));
    let watch = Watch::start(&sandbox);
    assert!(watch.get(watch.place().1, "localhost").contains("No report yet"));
    fs::create_dir(sandbox.path("parts")).unwrap();
    for (pips, wins) in [(1, 21.0), (2, 26.0)] {
        save_by_renaming(&sandbox, "parts/edge.rule", &format!("output pips = {pips}"));
        watch.line_with("Refreshed");
        assert_even_sides_win(&sandbox, wins);
    }
}

#[test]
fn the_server_is_on_loopback_and_serves_only_the_reports() {
    let sandbox = duel();
    let watch = Watch::start(&sandbox);
    let (address, report) = watch.place();
    assert!(address.starts_with("127.0.0.1:"));
    assert!(watch.get(report, address).contains("<h1>Who wins?</h1>"));
    let beside = |file| report.replace("report.html", file);
    for path in
        [beside("measures.csv"), beside("../../duel.rule"), "/duel/report.html".into(), "/".into()]
    {
        assert!(watch.get(&path, address).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(watch.get(report, "elsewhere.invalid").starts_with("HTTP/1.1 404"));
    assert!(!sandbox.read("output/duel/report.html").contains("fetch("));
}

#[test]
fn head_is_answered_as_get_is_but_without_the_body() {
    let sandbox = duel();
    let watch = Watch::start(&sandbox);
    let (address, report) = watch.place();
    for path in [report, "/nothing"] {
        let whole = watch.get(path, address);
        assert_eq!(watch.ask("HEAD", path, address), whole[..whole.find("\r\n\r\n").unwrap() + 4]);
    }
}

#[test]
fn watching_only_built_in_analyses_is_refused_with_the_way_to_copy_one() {
    assert!(Sandbox::new().refused(&["run", "dba/delay", "--watch"]).contains("--from"));
}
