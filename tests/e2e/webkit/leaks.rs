//! What must not get out of a page, or into a reading, in either engine.

use std::net::{TcpListener, UdpSocket};

use ploy_runtime::secrets::SecretStore;
use ploy_testkit::web::Site;
use ploy_testkit::*;

use super::browser::Visitor;

#[test]
fn no_kind_of_connection_reaches_a_private_address() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.4:0").unwrap(), UdpSocket::bind("127.0.0.4:0").unwrap());
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    let (stream, packets) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
    let site = Site::start(2);
    let own = site.url("/socket").replace("http:", "ws:");
    let tries = format!(
        r#"const socket = (url) => new Promise((done) => Object.assign(new WebSocket(url), {{onclose: done, onerror: done}}));
        const tried = Promise.allSettled([socket("ws://{stream}/"), socket("{own}"), fetch("http://{stream}/", {{mode: "no-cors"}})]);"#
    );
    let worker = format!("{tries} tried.then(() => postMessage(0))");
    site.route("/worker", move |_, responder| responder.whole(200, "text/javascript", &worker));
    let page = format!(
        r#"<link rel=preconnect href="http://{stream}"><link rel=prefetch href="http://{stream}/">Trying<script>{tries}
        navigator.sendBeacon?.("http://{stream}/");
        const call = async () => {{
            const turn = {{urls: "turn:{stream}?transport=tcp", username: "a", credential: "b"}};
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:{packets}"}}, turn]}});
            peer.createDataChannel("");
            await peer.setLocalDescription();
            await new Promise((done) => setTimeout(done, 1000));
        }};
        const worked = new Promise((done) => (new Worker("/worker").onmessage = done));
        Promise.allSettled([tried, worked, call()]).then(() => fetch("/over"));</script>"#
    );
    let page = site.page("/", &page);
    let count = |path| site.requests().iter().filter(|it| *it == path).count();
    for (round, mut visitor) in (1..).zip(Visitor::each()) {
        visitor.opens(&page);
        let has_leaked = || tcp.accept().is_ok() || udp.recv(&mut [0; 8]).is_ok();
        wait_until(&format!("the page to try them all in engine {round}"), || {
            assert!(!has_leaked(), "engine {round}");
            count("/over") == round
        });
        assert!(!has_leaked(), "engine {round}");
        assert_eq!(count("/socket"), 2 * round);
    }
}

#[test]
fn a_password_that_a_script_fills_and_sends_is_known_by_then() {
    let site = Site::start(2);
    let page = r#"<form id=ploy><input type=password name=a></form>
        <button onclick="ploy.a.value = 'correct horse'; ploy.submit(); ploy.a.value = ''">Onward</button>"#;
    let page = site.page("/", page);
    for mut visitor in Visitor::each() {
        visitor.opens(&page);
        let mut url = visitor.is_held_at(visitor.click("Onward")).url;
        visitor.tab.conceal(&mut url, &mut SecretStore::new(1));
        assert!(url.starts_with(&format!("{page}?a=[secret:password:")), "{url}");
    }
}

#[test]
fn text_that_cannot_be_made_out_is_left_out_and_other_text_stays() {
    let hidden = [
        "color: #eee",
        "color: white; position: relative",
        "color: oklch(0.99 0 0)",
        "color: rgb(0 0 0 / 3%)",
        "-webkit-text-fill-color: white",
        "-webkit-text-fill-color: transparent",
        "background: #111; color: #181818",
        "background: rgb(0 0 0 / 50%); color: gray",
        "filter: opacity(0)",
        "opacity: 0.07",
        "font-size: 3px",
        "transform: scale(0.1)",
        "scale: 0.1",
        "position: fixed; top: 5000px",
    ];
    let shown = [
        "<p style='color: #bbb'>SHOWN</p>",
        "<p style='opacity: 0.3'>SHOWN</p>",
        "<p style='transform: rotate(3deg) scale(0.8)'>SHOWN</p>",
        "<p style='background: linear-gradient(red, blue); background-clip: text; color: transparent'><b>SHOWN</b></p>",
        "<p style='color: white; -webkit-text-stroke: 1px black'>SHOWN</p>",
        "<div style='position: relative'><div style='position: absolute; inset: 0; background: navy'></div>\
         <p style='position: relative; color: white'>SHOWN</p></div>",
    ];
    let hidden: String =
        hidden.iter().map(|style| format!("<p style='{style}'>HIDDEN {style}</p>")).collect();
    let nested = "<div style='opacity: 0.2'><p style='opacity: 0.2'>HIDDEN twice</p></div>";
    let site = Site::start(2);
    let page = site.page("/", &format!("{hidden}{nested}{}", shown.concat()));
    for mut visitor in Visitor::each() {
        assert_eq!(visitor.opens(&page).lines().collect::<Vec<_>>(), ["SHOWN"].repeat(shown.len()));
    }
}
