//! `oddsmith workbench` and `oddsmith share`: the page that holds all of oddsmith.

mod folder;
mod page;
pub mod share;

use std::path::PathBuf;

use clap::Args;
use oddsmith_model::Result;
use serde_json::json;

use super::serving::{Asked, Reply, Site};
use super::status::Status;
use super::{browser, console};
use folder::WorkFolder;

/// A browser keeps unsaved work by port, so each folder has one of its own among these.
const PORTS: (u16, u64) = (20_000, 10_000);

/// Edit rules and see their odds in your web browser
#[derive(Args)]
#[command(after_help = "Examples:\n  oddsmith workbench\n  oddsmith workbench --export site")]
pub struct Arguments {
    /// The folder whose rules, analyses and sheets the page reads and saves
    #[arg(default_value = ".", conflicts_with = "export")]
    folder: PathBuf,
    /// Write the page as a static site into this folder, instead of serving it
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Print the address, but start no browser
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    /// Serving ends only with Ctrl-C.
    pub fn run(&self) -> Result<Status> {
        if let Some(site) = &self.export {
            return page::write(&site.join("index.html"), &page::assemble(json!({}))?)
                .map(|()| Status::Done);
        }
        let folder = WorkFolder::open(&self.folder)?;
        let (id, port) =
            (format!("{:016x}", folder.id()), PORTS.0 + (folder.id() % PORTS.1) as u16);
        let page =
            page::assemble(json!({"folder": {"id": id, "name": folder.name(), "port": port}}))?;
        let site = Site::start(port, folder::MOST_REQUEST_BYTES, move |_, asked| match asked {
            Asked::Get("") => Reply::page(page.clone()),
            Asked::Get("files") => folder.list(),
            Asked::Post("read", body) => folder.read(body),
            Asked::Post("write", body) => folder.write(body),
            _ => Reply::not_found(),
        })?;
        console::note(format!("The workbench is at {}", site.url("")));
        console::note(format!(
            "It saves your edits in `{}`. Ctrl-C stops it.",
            self.folder.display()
        ));
        if site.port() != port {
            console::note(
                "Its usual port is busy: is a workbench already running for this folder?",
            );
        }
        if !self.no_open {
            browser::open(site.url("").as_ref());
        }
        loop {
            std::thread::park();
        }
    }
}
