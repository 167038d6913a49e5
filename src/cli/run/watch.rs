//! `run --watch`: runs an analysis again when a text that it was read from has changed.
//!
//! It compares the texts themselves several times a second. Unlike the system's notices of change,
//! that works however an editor saves, through links, and on network drives.

use std::path::Path;
use std::sync::mpsc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use oddsmith_model::{Cancellation, Error, ErrorKind, Result, Source, SourceKind, limits};
use oddsmith_present::render::html::{self, INDEX_FILE, REPORT_FILE};
use oddsmith_study::{Control, Job};
use xxhash_rust::xxh3::xxh3_64;

use super::server::Server;
use super::{Arguments, Work};
use crate::cli::analyses::{self, Located, Location};
use crate::cli::console;
use crate::cli::status::Status;
use crate::disk;

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// For an editor to finish saving.
const SETTLING: Duration = Duration::from_millis(30);
/// Folders are searched for new analyses once in so many looks.
const LOOKS_PER_SEARCH: u32 = 5;

struct Watched {
    located: Located,
    seen: Seen,
    /// Why its last run failed.
    mistake: Option<String>,
}

enum Seen {
    Nothing,
    /// The texts that it read from files.
    Files(Vec<Source>),
    /// It could not be read, so its files are unknown: it is read until that has another outcome.
    Unreadable(String),
}

/// Ends only with Ctrl-C.
pub fn forever(arguments: &Arguments, analyses: Vec<Located>, control: &Control) -> Result<Status> {
    if analyses.iter().all(|located| matches!(located.location, Location::BuiltIn(..))) {
        return Err(Error::input("a built-in analysis never changes, so there is nothing to watch")
            .help("start your own with `oddsmith new NAME`, or copy one with `oddsmith new NAME --from dba/delay`"));
    }
    let server = Server::start()?;
    let first_page = match &analyses[..] {
        [only] => html::url_path(&only.folder_in(&arguments.out)),
        _ => INDEX_FILE.to_owned(),
    };
    let mut watched: Vec<Watched> = analyses.into_iter().map(Watched::new).collect();
    run_changed(arguments, &mut watched, &server, control);
    let url = server.url(&first_page);
    console::note(format!("Watching for changes; Ctrl-C stops. The report is at {url}"));
    if arguments.open {
        // Some browsers do not return until they are closed.
        thread::spawn(move || crate::cli::browser::open(url.as_ref()));
    }
    loop {
        search_again(arguments, &mut watched, &server);
        for _ in 0..LOOKS_PER_SEARCH {
            if watched.iter().any(Watched::has_changed) {
                sleep(SETTLING);
                search_again(arguments, &mut watched, &server);
                run_changed(arguments, &mut watched, &server, control);
            }
            sleep(LOOK_EVERY);
        }
    }
}

/// Takes up new analyses, and lets go of those that are gone.
fn search_again(arguments: &Arguments, watched: &mut Vec<Watched>, server: &Server) {
    let Ok(found) = analyses::find(&arguments.analyses) else { return };
    let mut known = std::mem::take(watched);
    for located in found {
        let position = known.iter().position(|known| known.located.location == located.location);
        watched.push(position.map_or_else(|| Watched::new(located), |at| known.swap_remove(at)));
    }
    if !known.is_empty() {
        server.tell(mistakes(watched), false);
        offer_pages(arguments, watched, server, true);
    }
}

fn run_changed(arguments: &Arguments, watched: &mut [Watched], server: &Server, control: &Control) {
    let started = Instant::now();
    let mut written = 0;
    // An analysis whose run was cut short waits behind the others, as one of them may be newer.
    let mut next = 0;
    while let Some(at) = (next..watched.len()).chain(0..next).find(|at| watched[*at].has_changed())
    {
        watched[at].mistake = None;
        server.tell(mistakes(watched), true);
        let read = watched[at].read();
        let is_current: Vec<bool> = watched
            .iter()
            .enumerate()
            .map(|(other, it)| other == at || !it.has_changed())
            .collect();
        let has_news = || {
            watched.iter().zip(&is_current).any(|(it, is_current)| *is_current && it.has_changed())
        };
        let ran = read.and_then(|job| {
            until(has_news, control, |control| {
                arguments.run_one(&watched[at].located, job, control, &mut Work::default())
            })
        });
        if watched[at].record(ran) {
            written += 1;
            // Before the first address is printed, nobody is waiting for a page.
            if !server.is_empty() {
                offer_pages(arguments, watched, server, true);
            }
        }
        next = at + 1;
    }
    if server.is_empty() {
        offer_pages(arguments, watched, server, written > 0);
    }
    if written > 0 {
        console::note(format!("Refreshed in {:.2} s", started.elapsed().as_secs_f64()));
    }
    server.tell(mistakes(watched), false);
}

/// Does `work`, and cancels it as soon as there is news.
fn until(
    has_news: impl Fn() -> bool + Send,
    control: &Control,
    work: impl FnOnce(&Control) -> Result<()>,
) -> Result<()> {
    let (cancellation, (running, finished)) = (Cancellation::default(), mpsc::channel::<()>());
    let control = control.stopped_by(&cancellation);
    thread::scope(|scope| {
        // Without a thread to spare, a newer save waits its turn.
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            while finished.recv_timeout(LOOK_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                if has_news() {
                    return cancellation.cancel();
                }
            }
        });
        let outcome = work(&control);
        drop(running);
        outcome
    })
}

fn offer_pages(arguments: &Arguments, watched: &[Watched], server: &Server, is_new: bool) {
    let index =
        is_new.then(|| arguments.write_index().map_err(|error| Status::reporting(&error)).ok()?);
    let listed = index.flatten();
    let own = watched.iter().map(|watched| watched.located.folder_in(&arguments.out));
    let names = own.chain(listed.iter().flatten().cloned());
    let reports =
        names.map(|name| (html::url_path(&name), Some(arguments.out.join(name).join(REPORT_FILE))));
    let index = (INDEX_FILE.to_owned(), listed.is_some().then(|| arguments.out.join(INDEX_FILE)));
    server.offer(reports.chain([index]).collect());
}

fn mistakes(watched: &[Watched]) -> String {
    watched.iter().filter_map(|watched| watched.mistake.as_deref()).collect::<Vec<_>>().join("\n\n")
}

/// A workbook takes too long to read that often, so its bytes are compared.
fn is_unchanged(source: &Source) -> bool {
    match &source.kind {
        SourceKind::Worksheet { workbook, checksum } => {
            disk::read_bytes(workbook, limits::WORKBOOK_BYTES)
                .is_ok_and(|now| xxh3_64(&now) == *checksum)
        }
        _ => disk::read_file(source.name.as_ref()).is_ok_and(|now| now.text == source.text),
    }
}

impl Watched {
    fn new(located: Located) -> Self {
        Self { located, seen: Seen::Nothing, mistake: None }
    }

    fn has_changed(&self) -> bool {
        match &self.seen {
            Seen::Nothing => true,
            Seen::Files(files) => !files.iter().all(is_unchanged),
            Seen::Unreadable(message) => self
                .located
                .prepare(|_| ())
                .map_or_else(|error| error.to_string() != *message, |_| true),
        }
    }

    fn read(&mut self) -> Result<Job> {
        let read = self.located.prepare(|_| ());
        self.seen = match &read {
            Err(error) => Seen::Unreadable(error.to_string()),
            Ok(job) => {
                // A built-in text has a name that is no file's.
                let sources = job.sources();
                let is_file = |source: &&Source| {
                    source.kind != SourceKind::File || Path::new(&source.name).is_file()
                };
                Seen::Files(sources.all().into_iter().filter(is_file).cloned().collect())
            }
        };
        read
    }

    /// Returns whether its folder was written.
    fn record(&mut self, ran: Result<()>) -> bool {
        if ran.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
            console::note(format!("The run of `{}` makes way for a newer save", self.located.name));
            self.seen = Seen::Nothing;
            sleep(SETTLING);
            return false;
        }
        self.mistake = ran.err().map(|error| {
            self.located.failure(error, "written").note("its last good report stays").to_string()
        });
        self.mistake.iter().for_each(|mistake| console::note_lines(mistake));
        self.mistake.is_none()
    }
}
