//! Serves the reports to a browser on this machine while they are watched.
//!
//! It listens on loopback, answers only under a path that cannot be guessed, and looks a request up
//! in a list of pages, so that no request ever names a file.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use oddsmith_model::{Error, Result};
use oddsmith_present::render::html;

const LONGEST_REQUEST: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(10);
const STATE_PAGE: &str = "state";

/// Each page's file, by its path below the root. `None` for one that has none yet.
pub type Pages = HashMap<String, Option<PathBuf>>;

#[derive(Clone)]
pub struct Server {
    address: SocketAddr,
    /// `/`, a random word, and `/`.
    root: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    pages: Pages,
    version: u64,
    mistakes: String,
    is_working: bool,
}

impl Server {
    pub fn start() -> Result<Self> {
        let failure = |error| Error::machine(format!("cannot serve the report: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failure)?;
        let server = Self {
            address: listener.local_addr().map_err(failure)?,
            // The keys of a `RandomState` come from the system's source of randomness.
            root: format!("/{:016x}/", RandomState::new().hash_one(0)),
            state: Arc::default(),
        };
        let serving = server.clone();
        let accept = move || {
            for stream in listener.incoming().flatten() {
                let server = serving.clone();
                // Browsers open connections before they need them, so each waits on its own thread.
                _ = thread::Builder::new().spawn(move || server.answer(&stream));
            }
        };
        thread::Builder::new().spawn(accept).map_err(failure)?;
        Ok(server)
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}{}{page}", self.address, self.root)
    }

    pub fn is_empty(&self) -> bool {
        self.state().pages.is_empty()
    }

    /// Makes open pages reload.
    pub fn offer(&self, pages: Pages) {
        let mut state = self.state();
        (state.pages, state.version) = (pages, state.version + 1);
    }

    /// Makes open pages show these mistakes, or none, and whether a run is under way.
    pub fn tell(&self, mistakes: String, is_working: bool) {
        let mut state = self.state();
        (state.mistakes, state.is_working) = (mistakes, is_working);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines().map_while(io::Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let (status, (kind, body)) =
            match self.requested_page(&head).and_then(|page| self.content(page)) {
                Some(content) => ("200 OK", content),
                None => (
                    "404 Not Found",
                    ("text/plain", "Open the address that oddsmith printed.\n".into()),
                ),
            };
        let wants_body = !head.first().is_some_and(|line| line.starts_with("HEAD "));
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n{}",
            body.len(),
            if wants_body { &body } else { "" }
        );
        stream.write_all(response.as_bytes())
    }

    /// A request for another host's name comes from a page elsewhere that has been pointed here.
    fn requested_page<'a>(&self, head: &'a [String]) -> Option<&'a str> {
        let mut headers = head.iter().filter_map(|line| line.split_once(':'));
        let (_, host) = headers.find(|(name, _)| name.eq_ignore_ascii_case("host"))?;
        let is_local = matches!(host.trim().split(':').next(), Some("127.0.0.1" | "localhost"));
        let (_, target) =
            head.first()?.split_once(' ').filter(|(verb, _)| ["GET", "HEAD"].contains(verb))?;
        let path = target.split([' ', '?']).next()?;
        path.strip_prefix(&self.root).filter(|_| is_local)
    }

    /// The media type and the text.
    fn content(&self, page: &str) -> Option<(&'static str, String)> {
        let state = self.state();
        if page == STATE_PAGE {
            let news = json!({"version": state.version, "mistakes": state.mistakes, "working": state.is_working});
            return Some(("application/json", news.to_string()));
        }
        let (file, version) = (state.pages.get(page)?.clone(), state.version);
        drop(state);
        let text = file
            .and_then(|file| fs::read_to_string(file).ok())
            .or_else(|| html::placeholder().ok())?;
        Some(("text/html", html::live(&text, &format!("{}{STATE_PAGE}", self.root), version)))
    }
}
