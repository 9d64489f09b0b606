//! Keys that change the environment while the program runs.

use maquette::{DebugView, Engine, Result, Ssao};

pub const HELP: &str = "\
Q, A    stronger, weaker shadow in creases
W, S    its radius
E, D    stronger, weaker highlight on edges
R, F    its radius
H       half resolution
Space   occlusion on and off
V       the occlusion alone
T       the time that each pass takes
Escape  quit";

/// Keeps the settings while occlusion is switched off.
#[derive(Default)]
pub struct Controls {
    ssao: Ssao,
}

impl Controls {
    /// Acts on this tick's keys. After a change, prints the settings as a level would hold them.
    pub fn update(&mut self, engine: &mut Engine) -> Result<()> {
        if engine.input().pressed("key:escape") {
            engine.quit();
        }
        let mut environment = engine.scene().environment().clone();
        let (input, ssao) = (engine.input(), &mut self.ssao);
        let steps = |up: &str, down: &str| f32::from(input.pressed(up)) - f32::from(input.pressed(down));
        ssao.shadow = (ssao.shadow + 0.25 * steps("key:q", "key:a")).clamp(0.0, 8.0);
        ssao.shadow_radius = (ssao.shadow_radius * 1.25_f32.powf(steps("key:w", "key:s"))).clamp(0.02, 4.0);
        ssao.highlight = (ssao.highlight + 0.25 * steps("key:e", "key:d")).clamp(0.0, 8.0);
        ssao.highlight_radius =
            (ssao.highlight_radius * 1.25_f32.powf(steps("key:r", "key:f"))).clamp(0.02, 4.0);
        ssao.half_resolution ^= input.pressed("key:h");

        environment.ssao = (environment.ssao.is_some() ^ input.pressed("key:space")).then(|| ssao.clone());
        environment.overlay ^= input.pressed("key:t");
        if input.pressed("key:v") {
            let is_shown = environment.debug == DebugView::Occlusion;
            environment.debug = if is_shown { DebugView::None } else { DebugView::Occlusion };
        }

        if environment.ssao != engine.scene().environment().ssao {
            println!("ssao = {}", environment.ssao.as_ref().map_or("false".into(), as_toml));
        }
        if environment != *engine.scene().environment() {
            engine.scene().set_environment(environment)?;
        }
        Ok(())
    }
}

fn as_toml(
    Ssao { shadow, shadow_radius, highlight, highlight_radius, half_resolution, .. }: &Ssao,
) -> String {
    format!(
        "{{ shadow = {shadow:.2}, shadow_radius = {shadow_radius:.2}, highlight = {highlight:.2}, \
         highlight_radius = {highlight_radius:.2}, half_resolution = {half_resolution} }}"
    )
}
