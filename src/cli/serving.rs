//! A web server for a browser on this machine.
//!
//! It listens on loopback, and answers only under a path that cannot be guessed. A request with
//! another `Host` or `Origin` comes from a page elsewhere that has been pointed here, and is refused.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use http_body_util::{BodyExt, Full, Limited};
pub use hyper::StatusCode;
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, ORIGIN};
use hyper::{Method, Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use oddsmith_model::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(10);

/// What is asked for, below the root.
pub enum Asked<'a> {
    Get(&'a str),
    Post(&'a str, &'a [u8]),
}

pub struct Reply {
    status: StatusCode,
    kind: &'static str,
    body: String,
}

impl Reply {
    pub fn page(body: String) -> Self {
        Self { status: StatusCode::OK, kind: "text/html", body }
    }

    pub fn json(body: &serde_json::Value) -> Self {
        Self { status: StatusCode::OK, kind: "application/json", body: body.to_string() }
    }

    pub fn refusal(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, kind: "text/plain", body: reason.into() }
    }

    pub fn not_found() -> Self {
        Self::refusal(StatusCode::NOT_FOUND, "Open the address that oddsmith printed.\n")
    }
}

#[derive(Clone)]
pub struct Site {
    address: SocketAddr,
    /// `/`, a random word, and `/`.
    pub root: String,
    most_bytes: usize,
}

impl Site {
    /// On that port if it is free, and else on any. No body may have more than `most_bytes`.
    pub fn start(
        port: u16,
        most_bytes: usize,
        answer: impl Fn(&Site, Asked<'_>) -> Reply + Send + Sync + 'static,
    ) -> Result<Self> {
        let start = || -> io::Result<Self> {
            let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
            let listener = bind(port).or_else(|_| bind(0))?;
            listener.set_nonblocking(true)?;
            // The keys of a `RandomState` come from the system's source of randomness.
            let root = format!("/{:016x}/", RandomState::new().hash_one(0));
            let site = Self { address: listener.local_addr()?, root, most_bytes };
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let listener =
                runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            let serving = site.clone().serve(listener, Arc::new(answer));
            thread::Builder::new().spawn(move || runtime.block_on(serving))?;
            Ok(site)
        };
        start().map_err(|error| Error::machine(format!("cannot serve the page: {error}")))
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}{}{page}", self.address, self.root)
    }

    /// One thread answers all, so no two requests are ever worked on at once.
    async fn serve(
        self,
        listener: tokio::net::TcpListener,
        answer: Arc<impl Fn(&Site, Asked<'_>) -> Reply + Send + Sync + 'static>,
    ) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PATIENCE / 100).await;
                continue;
            };
            let (site, answer) = (self.clone(), answer.clone());
            let service = hyper::service::service_fn(move |request| {
                let (site, answer) = (site.clone(), answer.clone());
                async move { Ok::<_, Infallible>(response(site.reply(request, &*answer).await)) }
            });
            let mut connection = hyper::server::conn::http1::Builder::new();
            connection
                .keep_alive(false)
                .auto_date_header(false)
                .timer(TokioTimer::new())
                .header_read_timeout(PATIENCE);
            tokio::spawn(connection.serve_connection(TokioIo::new(stream), service));
        }
    }

    async fn reply(
        &self,
        request: Request<Incoming>,
        answer: &impl Fn(&Site, Asked<'_>) -> Reply,
    ) -> Reply {
        let (head, body) = request.into_parts();
        let host = head.headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let is_local = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
        let Some(page) = head.uri.path().strip_prefix(&self.root).filter(|_| is_local) else {
            return Reply::not_found();
        };
        if head.headers.get(ORIGIN).is_some_and(|origin| *origin != format!("http://{host}")) {
            return Reply::refusal(StatusCode::FORBIDDEN, "Only oddsmith's own page may ask.\n");
        }
        let too_large = || Reply::refusal(StatusCode::PAYLOAD_TOO_LARGE, "the file is too large");
        match head.method {
            Method::GET | Method::HEAD => answer(self, Asked::Get(page)),
            Method::POST if body.size_hint().lower() > self.most_bytes as u64 => too_large(),
            Method::POST => match Limited::new(body, self.most_bytes).collect().await {
                Ok(body) => answer(self, Asked::Post(page, &body.to_bytes())),
                Err(_) => too_large(),
            },
            _ => Reply::not_found(),
        }
    }
}

fn response(Reply { status, kind, body }: Reply) -> Response<Full<Bytes>> {
    let response = Response::builder()
        .status(status)
        .header(CONTENT_TYPE, format!("{kind}; charset=utf-8"))
        .header(CACHE_CONTROL, "no-store")
        .header("X-Content-Type-Options", "nosniff")
        .header("X-Frame-Options", "DENY")
        .header("Referrer-Policy", "same-origin");
    response.body(body.into()).expect("the headers are valid")
}
