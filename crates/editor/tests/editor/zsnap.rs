use egui::{Key, Modifiers, PointerButton};
use maquette_editor::Request;
use crate::desk::{Desk, LEVEL};
#[test]
#[ignore]
fn files_snaps() {
    let level = "[nodes.eye]\nname='Camera'\nposition=[0,2,-7]\ncamera={}\n[nodes.sun]\nname='Sun'\nrotation=[50,30,0]\nlight={kind='sun'}\n[nodes.street]\nname='Street'\n[nodes.corner]\nname='Corner lamp'\nparent='street'\nconstruct='lamp.construct.toml'\noverrides.bulb.visible=false\n[nodes.cart]\nname='Cart with a very long name that goes on and on'\nparent='street'\nmesh='builtin:cube'\nscale = 1\n[nodes.w]\nname='Wheel'\nparent='cart'\nmesh='builtin:sphere'\n[nodes.fox]\nparent='street'\nmodel='gone.glb'\n[nodes.cellar]\nname='Cellar'\nvisible=false\n[nodes.barrel]\nparent='cellar'\nmesh='builtin:cube'\n";
    let lamp = "[nodes.pole]\nmesh = \"builtin:cube\"\n[nodes.bulb]\nparent = \"pole\"\nlight = { kind = \"point\" }\n";
    let mut desk = Desk::drawn(&[(LEVEL, level), ("assets/lamp.construct.toml", lamp)]);
    desk.studio().selection.set_part("corner", "bulb");
    desk.settle();
    desk.select(&["w", "cart"]);
    desk.begin_drag(PointerButton::Primary, desk.place_of("Node Wheel"), desk.place_of("Node Sun"));
    desk.ui.run_steps(10);
    desk.snap("1");
    desk.press(Modifiers::NONE, Key::Escape);
    desk.button(desk.place_of("Node Sun"), PointerButton::Primary, false);
    desk.press(Modifiers::NONE, Key::F2);
    desk.snap("2");
    desk.press(Modifiers::NONE, Key::Escape);
    for p in [true,false] { desk.button(desk.place_of("Node Corner lamp"), PointerButton::Secondary, p); }
    desk.ui.run_steps(12);
    desk.snap("3");
    desk.press(Modifiers::NONE, Key::Escape);
    desk.level().set(&["nodes","cart","scale"], 2).unwrap();
    desk.level().set(&["nodes","sun","rotation"], [1,2,3]).unwrap();
    desk.level().set(&["nodes","barrel","scale"], 3).unwrap();
    desk.write(LEVEL, level.replace("scale = 1","scale = 4").replace("50,30","20,20").replace("[nodes.barrel]\nparent='cellar'\nmesh='builtin:cube'\n",""));
    desk.wait_until(|d| d.has("Merge"));
    desk.click("Mine: 2");
    desk.ui.run_steps(12);
    desk.snap("4");
    desk.click("Later");
    desk.write(LEVEL, level.replace("scale = 1","<<<<<<< HEAD"));
    desk.wait_until(|d| d.says("cannot be read"));
    desk.press(Modifiers::COMMAND, Key::F);
    desk.type_text("whe");
    desk.ui.run_steps(12);
    desk.snap("5");
    desk.ask(Request::Quit);
    desk.ui.run_steps(12);
    desk.snap("6");
    desk.click("Cancel");
    desk.ask(Request::ChooseFile);
    desk.ui.run_steps(12);
    desk.snap("7");
    let mut desk = desk.reopen();
    desk.ui.run_steps(12);
    desk.snap("8");
    desk.click("Later");
    desk.ui.run_steps(12);
    desk.snap("9");
}
