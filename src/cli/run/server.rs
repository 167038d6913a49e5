//! Serves the reports while they are watched. A request is looked up in a list of pages, so that
//! none ever names a file.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oddsmith_model::Result;
use oddsmith_present::render::html;
use serde_json::json;

use crate::cli::serving::{Asked, Reply, Site};

const STATE_PAGE: &str = "state";

/// Each page's file, by its path below the root. `None` for one that has none yet.
pub type Pages = HashMap<String, Option<PathBuf>>;

pub struct Server {
    site: Site,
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
        let state = Arc::<Mutex<State>>::default();
        let served = state.clone();
        let site = Site::start(0, 0, move |site, asked| match asked {
            Asked::Get(page) => locked(&served).reply(site, page).unwrap_or_else(Reply::not_found),
            Asked::Post(..) => Reply::not_found(),
        })?;
        Ok(Self { site, state })
    }

    pub fn url(&self, page: &str) -> String {
        self.site.url(page)
    }

    pub fn is_empty(&self) -> bool {
        locked(&self.state).pages.is_empty()
    }

    /// Makes open pages reload.
    pub fn offer(&self, pages: Pages) {
        let mut state = locked(&self.state);
        (state.pages, state.version) = (pages, state.version + 1);
    }

    /// Makes open pages show these mistakes, or none, and whether a run is under way.
    pub fn tell(&self, mistakes: String, is_working: bool) {
        let mut state = locked(&self.state);
        (state.mistakes, state.is_working) = (mistakes, is_working);
    }
}

fn locked(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn reply(&self, site: &Site, page: &str) -> Option<Reply> {
        if page == STATE_PAGE {
            let news = json!({"version": self.version, "mistakes": self.mistakes, "working": self.is_working});
            return Some(Reply::json(&news));
        }
        let text = self.pages.get(page)?.as_ref().and_then(|file| fs::read_to_string(file).ok());
        let text = text.or_else(|| html::placeholder().ok())?;
        Some(Reply::page(html::live(&text, &format!("{}{STATE_PAGE}", site.root), self.version)))
    }
}
