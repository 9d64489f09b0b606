//! `hud`, and the callbacks of buttons and sliders. The elements themselves are properties of nodes.

use maquette_format::{
    Problem, Severity, Text,
    property::{self, Property},
};
use maquette_runtime::HudEventKind;
use mlua::Value;

use crate::{
    convert::{Id, Real, V3, removed},
    declare::Api,
    host::{Host, fail},
};

/// About what it costs to shape a byte of text, and to bring the layout up to date.
const STEPS_A_BYTE: usize = 32;
const STEPS_TO_ARRANGE: usize = 2000;

const CLICK: &str = r#"
return function(element)
    local position, size = hud.rect(element)
    if not position then error(`{element} cannot be clicked, because it does not show\n  fix: show it first`, 2) end
    local pixel = (position + size / 2) * hud.scale()
    test.mouse(pixel.x, pixel.y)
    test.press("mouse:left")
    test.ticks(1)
end
"#;

fn text_of(host: &Host, value: &Value) -> mlua::Result<Text> {
    let mut unknown = Vec::new();
    let text = property::parse(&host.plain(value, &Text::kind())?, &mut unknown);
    let text = unknown.pop().map_or(text, Err);
    text.map_err(|misfit| fail(Problem::from(misfit).with_severity(Severity::Error)))
}

/// Each event goes to the nearest node, from the control upwards, that has a script with its function.
fn dispatch(host: &Host) -> mlua::Result<()> {
    let events = host.engine().hud().events().to_vec();
    for event in events {
        let function = match event.kind {
            HudEventKind::Click => "on_click",
            HudEventKind::Change => "on_change",
            _ => "on_focus",
        };
        let mut next = Some(event.node).filter(|&node| host.engine().scene().contains(node));
        while let Some(node) = next {
            let is_heard = match event.kind {
                HudEventKind::Change => host.send(node, function, (Id(event.node), event.value))?,
                _ => host.send(node, function, Id(event.node))?,
            };
            next = host.engine().scene().parent(node).filter(|_| !is_heard);
        }
    }
    Ok(())
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("HUD");
    api.describe(("Script:on_click", "(button: Node)", "Called for a button at or below its node, unless a nearer script has this function. See [HUD](hud.md)."));
    api.describe((
        "Script:on_change",
        "(slider: Node, value: number)",
        "The same when the player moves a slider.",
    ));
    api.describe((
        "Script:on_focus",
        "(control: Node)",
        "The same when the player moves the focus to a control.",
    ));
    api.events(dispatch);

    let doc = ("hud.clicked", "(button: Node): boolean", "Whether it was clicked in this tick.");
    api.function(doc, |engine, Id(node)| Ok(engine.hud().clicked(node)))?;
    let doc = ("hud.focus", "(): Node?", "The control that keys and gamepads work.");
    api.function(doc, |engine, ()| Ok(engine.hud().focus().map(Id)))?;
    let doc = (
        "hud.set_focus",
        "(control: Node?)",
        "Gives the focus to a control that shows and is enabled; `nil` takes it away.",
    );
    api.with_host(doc, |host, _, control: Option<Id>| {
        host.budget.charge(STEPS_TO_ARRANGE);
        host.engine().hud().set_focus(control.map(|Id(node)| node)).map_err(fail)
    })?;
    let doc = ("hud.hovered", "(): Node?", "The enabled control that the mouse is over.");
    api.function(doc, |engine, ()| Ok(engine.hud().hovered().map(Id)))?;
    let doc = (
        "hud.rect",
        "(element: Node): (vector?, vector?)",
        "The top left and the size of its box in units; `nil` unless it shows.",
    );
    api.with_host(doc, |host, _, Id(node)| {
        host.budget.charge(STEPS_TO_ARRANGE);
        let mut engine = host.engine();
        if !engine.scene().contains(node) {
            return Err(fail(removed()));
        }
        Ok(engine
            .hud()
            .rect(node)
            .map(|rect| (V3(rect.position.extend(0.0)), V3(rect.size.extend(0.0))))
            .unzip())
    })?;
    let doc = (
        "hud.measure",
        "(text: any, width: number?): vector",
        "The size in units of anything that a node's `text` takes, wrapped to `width`.",
    );
    api.with_host(doc, |host, _, (text, width): (Value, Option<Real>)| {
        let text = text_of(host, &text)?;
        host.budget.charge(STEPS_TO_ARRANGE + STEPS_A_BYTE * text.value.len());
        let size = host.engine().hud().measure(&text, width.map(|Real(width)| width));
        size.map(|size| V3(size.extend(0.0))).map_err(fail)
    })?;
    let doc = ("hud.size", "(): vector", "The picture's width and height in units: at least 1280 by 720.");
    api.function(doc, |engine, ()| Ok(V3(engine.hud().size().extend(0.0))))?;
    api.function(("hud.scale", "(): number", "Pixels to a unit."), |engine, ()| Ok(engine.hud().scale()))
}

/// Comes after the rest of `test`, which it uses.
pub fn declare_for_tests(api: &mut Api) -> mlua::Result<()> {
    let click = api.luau(CLICK, ())?;
    api.value(
        (
            "test.click",
            "(element: Node)",
            "Clicks the middle of an element of the HUD, which takes two ticks.",
        ),
        click,
    )
}
