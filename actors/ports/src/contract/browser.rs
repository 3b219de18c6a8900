//! The browser port's contract, tried on pages that this process serves.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use ploy_runtime::gate::Rules;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{PageAction, PageOperation, Trust, Visit};
use ploy_runtime::{fault, text};

use super::report::{Clause, PATIENCE, Report, expect, unexpected};
use super::site::{DOCUMENT, Site};
use crate::faults::stopped;
use crate::{Browser, Hold, News, Order, Ruling, Stop};

/// The path that must never be asked for.
const NEVER: &str = "/never";

/// `run` carries out one page operation with the code above the port, to show that the page script works in this engine.
pub fn browser(
    engine: Box<dyn Browser>,
    run: fn(Box<dyn Browser>, &PageOperation, &Stop) -> Visit,
    stop: &Stop,
    hear: &mut dyn FnMut(Clause),
) {
    let mut report = Report { hear, stop, missing: None };
    let promise = text!("The browser starts", "O navegador arranca");
    let mut trial = match Site::start() {
        Ok(site) => Trial { engine, site, stop, news: mpsc::channel().1, scripts: 0 },
        Err(error) => {
            let why = text!(
                "No test page can be served: {error}.",
                "Não é possível servir páginas de teste: {error}."
            );
            return report.pass_over("browser.start", promise, why);
        }
    };
    report.require("browser.start", promise, || trial.open());
    report.require(
        "browser.loading",
        text!("A page is asked for only once it is let", "Uma página só é pedida depois de autorizada"),
        || {
            trial.engine.order(Order::Load(trial.site.url("/")));
            let hold = trial.held("/")?;
            expect(trial.site.request("/"), None)?;
            trial.engine.order(Order::Rule(hold, Ruling::Proceed));
            trial.arrive("/")
        },
    );
    report.check(
        "browser.identity",
        text!("It presents itself as the engine that it is", "Apresenta-se como o motor que é"),
        || {
            let request = trial.site.request("/").unwrap_or_default();
            let agent = trial.evaluate("navigator.userAgent")?.map_err(unexpected)?;
            let is_chromium = trial.evaluate("navigator.vendor")?.is_ok_and(|it| it.starts_with("Google"));
            let is_true = request.contains(&agent) && agent.contains(" Chrome/") == is_chromium;
            is_true.then_some(()).ok_or_else(|| unexpected(&request))
        },
    );
    report.check(
        "browser.scripts",
        text!("Scripts run apart from the page's own", "Os scripts correm à parte dos da página"),
        || {
            expect(
                trial.evaluate("Promise.resolve(document.title + ' ' + typeof own)")?,
                Ok("Ploy undefined".into()),
            )?;
            expect(trial.evaluate("missing()")?.is_err(), true)
        },
    );
    report.check(
        "browser.redirects",
        text!("A refused redirect gets no request", "Um redirecionamento recusado não recebe pedido"),
        || {
            trial.engine.order(Order::Load(trial.site.url("/redirect")));
            let hold = trial.held(NEVER)?;
            trial.engine.order(Order::Rule(hold, Ruling::Cancel));
            trial.load("/")?;
            expect(trial.site.request(NEVER), None)
        },
    );
    report.check(
        "browser.filter",
        text!("A page loads nothing that is refused", "Uma página não carrega nada que seja recusado"),
        || {
            trial.load("/parts")?;
            expect((trial.site.request("/allowed").is_some(), trial.site.request(NEVER)), (true, None))
        },
    );
    report.check(
        "browser.dialogs",
        text!("A page's question is answered no", "A pergunta de uma página é respondida com não"),
        || {
            trial.engine.order(Order::Load(trial.site.url("/question")));
            trial.until(|news| (news == News::Dialog("Sure?".into())).then_some(()))?;
            trial.until(|news| (news == News::Parsed).then_some(()))?;
            expect(trial.evaluate("document.title")?, Ok("false".into()))
        },
    );
    report.check(
        "browser.tabs",
        text!("A new tab is reported, and not opened", "Um separador novo é comunicado, e não é aberto"),
        || {
            trial.load("/tab")?;
            trial.engine.order(Order::Evaluate {
                id: 0,
                frame: Vec::new(),
                script: "String(document.links[0].click())".into(),
            });
            let wanted = News::NewTab(trial.site.url(NEVER));
            trial.until(|news| (news == wanted).then_some(()))?;
            trial.load("/")?;
            expect(trial.site.request(NEVER), None)
        },
    );
    report.check(
        "browser.documents",
        text!("An attachment is handed over, and the page stays", "Um anexo é entregue, e a página fica"),
        || {
            trial.load("/")?;
            trial.engine.order(Order::Load(trial.site.url("/file")));
            let body = trial.until(|news| if let News::Body(body) = news { Some(body) } else { None })?;
            expect(body, Some(DOCUMENT.into()))?;
            expect(trial.evaluate("document.title")?, Ok("Ploy".into()))
        },
    );
    report.check(
        "browser.cookies",
        text!("Cookies last only as long as the tab", "Os cookies só duram enquanto durar o separador"),
        || {
            let sends_cookie = |trial: &mut Trial| {
                trial.load("/").map(|()| trial.site.request("/").is_some_and(|it| it.contains("visited")))
            };
            trial.load("/cookie")?;
            let before = sends_cookie(&mut trial)?;
            trial.engine.close();
            trial.open()?;
            expect((before, sends_cookie(&mut trial)?), (true, false))
        },
    );
    report.check(
        "browser.failures",
        text!("A load that fails is reported", "Um carregamento que falha é comunicado"),
        || {
            trial.engine.order(Order::Load(trial.site.url("/silence")));
            trial.until(|news| matches!(news, News::LoadFailed(_)).then_some(()))
        },
    );

    let Trial { mut engine, site, .. } = trial;
    engine.close();
    report.check(
        "browser.reading",
        text!("A page's text and links are read", "O texto e as ligações de uma página são lidos"),
        || {
            let rules = Rules { private_hosts: vec!["127.0.0.1".into()], ..Rules::default() };
            match run(
                engine,
                &PageOperation::new(PageAction::Open(site.url("/")), Trust::default().clearance(&rules)),
                stop,
            ) {
                Visit::Shown(page) if page.text.contains("Olá, mundo.") => {
                    expect(page.elements.first().and_then(|link| link.url.clone()), Some(site.url("/next")))
                }
                other => Err(unexpected(other)),
            }
        },
    );
}

struct Trial<'a> {
    engine: Box<dyn Browser>,
    site: Site,
    stop: &'a Stop,
    news: Receiver<News>,
    scripts: u64,
}

impl Trial<'_> {
    fn open(&mut self) -> Result<(), Fault> {
        let sender;
        (sender, self.news) = mpsc::channel();
        self.engine.open(sender, Arc::new(|url, _| !url.ends_with(NEVER)), self.stop)
    }

    /// Waits for some news. Any other request is let, and any attachment taken.
    fn until<T>(&mut self, pick: impl Fn(News) -> Option<T>) -> Result<T, Fault> {
        let (deadline, mut passed) = (Instant::now() + PATIENCE, Vec::new());
        while Instant::now() < deadline {
            let news = match self.news.recv_timeout(Duration::from_millis(50)) {
                _ if self.stop.is_cancelled() => return Err(stopped()),
                Ok(News::Received(_) | News::Fetching(_)) | Err(RecvTimeoutError::Timeout) => continue,
                Ok(news) => news,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            if let Some(picked) = pick(news.clone()) {
                return Ok(picked);
            }
            match news.clone() {
                News::Responding(hold, response) if response.attachment => {
                    self.engine.order(Order::Rule(hold, Ruling::TakeBody))
                }
                News::Requesting { hold, .. } | News::Responding(hold, _) => {
                    self.engine.order(Order::Rule(hold, Ruling::Proceed))
                }
                _ => {}
            }
            passed.push(news);
        }
        Err(fault!("The browser said only {passed:?}.", "O navegador só disse {passed:?}."))
    }

    fn held(&mut self, path: &str) -> Result<Hold, Fault> {
        let wanted = self.site.url(path);
        self.until(|news| match news {
            News::Requesting { hold, url, .. } if url == wanted => Some(hold),
            _ => None,
        })
    }

    fn load(&mut self, path: &str) -> Result<(), Fault> {
        self.engine.order(Order::Load(self.site.url(path)));
        self.arrive(path)
    }

    fn arrive(&mut self, path: &str) -> Result<(), Fault> {
        for wanted in [News::Committed(self.site.url(path)), News::Parsed] {
            self.until(|news| (news == wanted).then_some(()))?;
        }
        Ok(())
    }

    fn evaluate(&mut self, script: &str) -> Result<Result<String, String>, Fault> {
        self.scripts += 1;
        let wanted = self.scripts;
        self.engine.order(Order::Evaluate { id: wanted, frame: Vec::new(), script: script.into() });
        self.until(|news| match news {
            News::Evaluated { id, result } if id == wanted => Some(result),
            _ => None,
        })
    }
}
