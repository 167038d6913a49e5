//! Where a folder's analysis lies, so that the index can group its reports and drop stale ones.

use std::path::{Component, Path};

use serde_json::{Value as Json, json};

pub struct Origin {
    /// The name of the folder that it lies in, such as `dba`.
    pub group: String,
    /// The way to its file from the folder of all results, which holds wherever a command is typed.
    way: Option<String>,
}

impl Origin {
    /// A name such as `dba/delay`.
    pub fn built_in(name: &str) -> Self {
        Self { group: name.split('/').next().unwrap_or_default().to_owned(), way: None }
    }

    pub fn of_file(file: &Path, out: &Path) -> Self {
        let folder =
            file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = folder.canonicalize().unwrap_or_default();
        let group = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let ends = out.canonicalize().ok().zip(file.file_name().map(|name| folder.join(name)));
        Self { group, way: ends.and_then(|(from, to)| way(&from, &to)) }
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        Some(Self {
            group: json["group"].as_str()?.to_owned(),
            way: json["file"].as_str().map(str::to_owned),
        })
    }

    pub fn to_json(&self) -> Json {
        json!({"group": self.group, "file": self.way})
    }

    /// Whether the file has been renamed or deleted. If its folder is gone too, it is more likely
    /// that the results have been moved.
    pub fn is_gone(&self, out: &Path) -> bool {
        let file = self.way.as_ref().map(|way| out.join(way));
        file.is_some_and(|file| !file.exists() && file.parent().is_some_and(Path::is_dir))
    }
}

/// `None` between two drives.
fn way(from: &Path, to: &Path) -> Option<String> {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(to.components().skip(shared)).map(|step| step.as_os_str().to_str());
    Some(steps.collect::<Option<Vec<_>>>()?.join("/")).filter(|_| shared > 0)
}
