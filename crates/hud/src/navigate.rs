//! Which control the focus goes to.

use crate::{Direction, Rect};

/// How much more a sideways gap counts than one in the direction of travel.
const SIDEWAYS: f32 = 3.0;
/// Decides between controls that are both straight ahead.
const OFF_CENTRE: f32 = 0.01;

/// The nearest of `others` that lies in `direction`. At the end it goes round, to the farthest straight behind.
pub fn neighbour<T: Copy>(from: Rect, direction: Direction, others: &[(T, Rect)]) -> Option<T> {
    let (along, sign) = direction.axis();
    let across = 1 - along;
    let gap = |to: Rect, axis: usize| {
        (to.position[axis] - from.end()[axis]).max(from.position[axis] - to.end()[axis])
    };
    let travel = |to: Rect| (to.center() - from.center())[along] * sign;
    // A narrow button above a wide one is not to its left.
    let is_clear = |to: Rect| travel(to).abs() > from.size[along].max(to.size[along]) / 2.0;
    let aside = |to: Rect| {
        SIDEWAYS * gap(to, across).max(0.0) + OFF_CENTRE * (to.center() - from.center())[across].abs()
    };
    let least = |cost: &dyn Fn(Rect) -> Option<f32>| {
        let costs =
            others.iter().filter(|(_, to)| is_clear(*to)).filter_map(|&(it, to)| Some((it, cost(to)?)));
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
    };
    let ahead = |to: Rect| (travel(to) > 0.0).then(|| gap(to, along) + aside(to));
    let is_in_line = |to: Rect| gap(to, across) < 0.0;
    // Going sideways stays in the row for as long as there is one; going up or down skips no row.
    least(&|to| ahead(to).filter(|_| along == 0 && is_in_line(to)))
        .or_else(|| least(&ahead))
        .or_else(|| least(&|to| is_in_line(to).then(|| travel(to) + aside(to))))
}
