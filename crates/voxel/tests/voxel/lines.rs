use glam::IVec3;
use maquette_voxel::line;

use crate::make::{block_in, cube, middle};

#[test]
fn a_line_takes_the_nearest_block_at_each_step_from_either_end() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..2000 {
        let [from, to] = [(); 2].map(|()| block_in(&mut random, cube(middle(round), round as i32 % 30)));
        let steps = (to - from).abs().max_element();
        // The true line rounded half up, in whole numbers.
        let nearest =
            |step: i32| from + ((to - from) * 2 * step + steps).div_euclid(IVec3::splat(2 * steps.max(1)));
        let mut expected: Vec<_> = (0..=steps).map(nearest).collect();
        assert_eq!(Vec::from_iter(line(from, to)), expected);
        expected.reverse();
        assert_eq!(Vec::from_iter(line(to, from)), expected);
    }
}

#[test]
fn the_longest_line_does_not_overflow() {
    assert_eq!(line(IVec3::MIN, IVec3::MAX).nth(3), Some(IVec3::MIN + 3));
    assert_eq!(line(IVec3::MAX - 1, IVec3::MAX).last(), Some(IVec3::MAX));
}
