//! Channels and clips: finds what each channel drives, and makes the engine's curves for all that it changes.

use std::collections::{BTreeMap, HashSet};

use maquette_format::{Interpolation, ProblemKind, Result};

use super::{
    Reader,
    curve::Sampler,
    fields::{Animatable, Field},
    fit::Fit,
    transform,
    xml::{Element, Query},
};
use crate::model::source::{Clip, Curve, Target};

/// The kinds of element with which a channel's target can begin.
const OWNERS: [&str; 6] = ["node", "source", "camera", "light", "effect", "material"];

/// A channel: a sampler that overwrites a field's numbers from `first` on.
#[derive(Clone, Copy)]
struct Driver {
    sampler: usize,
    field: usize,
    first: usize,
}

impl<'a> Reader<'a> {
    /// The file's clips; if it has none, all its channels are one.
    pub(super) fn clips(&mut self, root: Element<'a>) -> Result<Vec<Clip>> {
        let (file, mut clips) = (self.file, Vec::new());
        for element in root.grandchildren("library_animation_clips", "animation_clip") {
            let animations =
                element.all("instance_animation").filter_map(|it| file.follow(it, "url", &["animation"]));
            let (curves, last_key) = self.curves(animations)?;
            let start = file.attribute(element, "start")?.unwrap_or(0.0);
            let end = file.attribute(element, "end")?.or(last_key).unwrap_or(start);
            let name = Some(element.title()).filter(|name| !name.is_empty()).map(String::from);
            clips.push(Clip { name, start, duration: end - start, curves });
        }
        if clips.is_empty() {
            let (curves, last_key) = self.curves(root.all("library_animations"))?;
            clips.extend(last_key.map(|duration| Clip { name: None, start: 0.0, duration, curves }));
        }
        Ok(clips)
    }

    /// The curves of all channels within `animations`, and the time of their last key.
    fn curves(&mut self, animations: impl Iterator<Item = Element<'a>>) -> Result<(Vec<Curve>, Option<f32>)> {
        let (file, mut samplers, mut seen) = (self.file, Vec::new(), HashSet::new());
        let mut drivers: BTreeMap<usize, Vec<Driver>> = BTreeMap::new();
        for element in animations.flat_map(|animation| animation.descendants()) {
            file.spend(element, 1)?;
            if element.tag() != "channel" || !seen.insert(element.id()) {
                continue;
            }
            let Some(sampler) = self.sampler(file.require(element, "source", &["sampler"])?)? else {
                continue;
            };
            let address = element.attribute("target").unwrap_or("");
            let (targets, member) = self.resolve(element, address)?;
            file.spend(element, 8 * targets.len())?;
            let mut is_used = false;
            for &(animatable, field) in targets {
                if let Some(first) =
                    first_number(&self.animatables.list[animatable].fields[field], member, sampler.width)
                {
                    drivers.entry(animatable).or_default().push(Driver {
                        sampler: samplers.len(),
                        field,
                        first,
                    });
                    is_used = true;
                }
            }
            if !is_used {
                let cause = format!(
                    "the animation of {address:?} is left out: the scene has nothing there that can move"
                );
                file.warn(
                    element,
                    ProblemKind::Unsupported,
                    cause,
                    "export what it animates too, or delete its keys",
                );
            }
            samplers.push(sampler);
        }
        let mut curves = Vec::new();
        for (animatable, drivers) in drivers {
            self.add_curves(&self.animatables.list[animatable], &drivers, &samplers, &mut curves)?;
        }
        Ok((curves, samplers.iter().filter_map(|sampler| sampler.times.last().copied()).reduce(f32::max)))
    }

    /// The fields at an address such as `arm/rotateX.ANGLE`, and what follows their name.
    fn resolve<'t>(&self, channel: Element<'a>, address: &'t str) -> Result<(&[(usize, usize)], &'t str)> {
        // Names should hold no dots or brackets, but they do, so the longest reading is tried first.
        let cuts = [Some(address.len()), address.rfind('.'), address.find('('), address.rfind('(')];
        for (path, member) in cuts.into_iter().flatten().map(|cut| address.split_at(cut)) {
            let mut steps = path.split('/');
            let mut found = steps.next().and_then(|id| self.file.find(channel, id, &OWNERS));
            for sid in steps {
                found = found.map(|scope| self.find_sid(scope, sid)).transpose()?.flatten();
            }
            // A sid may also be on the parameter around the numbers.
            let holders = found
                .into_iter()
                .flat_map(|found| std::iter::once(found).chain(found.elements().next_back()));
            let mut holders = holders.filter(|_| found.is_some_and(|found| found.tag() != "node"));
            if let Some(targets) = holders.find_map(|holder| self.animatables.by_element.get(&holder.id())) {
                return Ok((targets, member));
            }
        }
        Ok((&[], ""))
    }

    /// Breadth first. Blender addresses an effect's values by their elements' names, so those count too.
    fn find_sid(&self, scope: Element<'a>, sid: &str) -> Result<Option<Element<'a>>> {
        let (mut level, mut by_tag): (Vec<_>, _) = (scope.elements().collect(), None);
        while !level.is_empty() {
            self.file.spend(scope, level.len())?;
            if let Some(found) = level.iter().find(|element| element.attribute("sid") == Some(sid)) {
                return Ok(Some(*found));
            }
            by_tag = by_tag
                .or(level.iter().copied().find(|element| element.tag() == sid && scope.tag() != "node"));
            level = level.into_iter().flat_map(Query::elements).collect();
        }
        Ok(by_tag)
    }

    fn add_curves(
        &self,
        animatable: &Animatable<'a>,
        drivers: &[Driver],
        samplers: &[Sampler],
        curves: &mut Vec<Curve>,
    ) -> Result<()> {
        let (rest, element) = (&animatable.fields, animatable.fields[0].element);
        let mut fields = rest.clone();
        for output in &animatable.outputs {
            self.file.spend(element, drivers.len())?;
            let numbers = |driver: &Driver| {
                driver.first
                    ..(driver.first + samplers[driver.sampler].width).min(rest[driver.field].numbers.len())
            };
            let matters =
                |driver: &&Driver| output.number.is_none_or(|number| numbers(driver).contains(&number));
            let drivers: Vec<_> = drivers.iter().filter(matters).collect();
            let times = drivers.iter().map(|driver| &samplers[driver.sampler].times);
            self.file.spend(element, times.clone().map(|times| times.len()).sum())?;
            let mut breaks: Vec<f32> = times.flat_map(|times| times.iter().copied()).collect();
            breaks.sort_by(f32::total_cmp);
            breaks.dedup();
            let (Some(&user), false) = (animatable.users.first(), breaks.is_empty()) else { continue };

            let cost =
                1 + (fields.len() + drivers.iter().map(|driver| numbers(driver).len()).sum::<usize>()) / 16;
            let target = (output.target)(user);
            // A node that is sheared at rest has a warning of its own.
            let may_shear = matches!(target, Target::Scale(_)) && !transform::placement(rest).is_sheared();
            let value = |time, side| {
                for driver in &drivers {
                    let Field { tag, numbers: all, .. } = &mut fields[driver.field];
                    samplers[driver.sampler].sample(time, side, *tag == "matrix", &mut all[numbers(driver)]);
                }
                if may_shear && transform::placement(&fields).is_sheared() {
                    let cause = format!(
                        "a clip shears the node {:?}, and that shear is lost",
                        self.scene.nodes[user].name
                    );
                    let fix = "move its uneven scale to a parent or a child of its own";
                    self.file.warn(element, ProblemKind::Unsupported, cause, fix);
                }
                self.file.spend(element, cost).map(|()| (output.value)(&fields))
            };
            let offsets =
                rest.iter().filter(|field| field.tag == "translate" && matches!(target, Target::Position(_)));
            let size =
                offsets.flat_map(|field| &field.numbers).fold(0.0, |size, number| number.abs().max(size));
            let fit = Fit::new(value, &breaks, matches!(target, Target::Rotation(_)), size)?;
            let is_followed = drivers.iter().any(|driver| output.follows.contains(&rest[driver.field].tag));
            if !is_followed && fit.stays_at((output.value)(rest)) {
                continue;
            }
            self.file.spend(element, animatable.users.len() * (fit.keys.len() * (1 + output.width) + 32))?;
            curves.extend(animatable.users.iter().map(|&user| Curve {
                target: (output.target)(user),
                interpolation: Interpolation::Linear,
                times: fit.keys.iter().map(|key| key.0).collect(),
                values:
                    fit.keys.iter().flat_map(|key| key.1.to_array().into_iter().take(output.width)).collect(),
            }));
        }
        Ok(())
    }
}

/// Which of a field's numbers `.X`, `.ANGLE`, `(2)` or `(3)(0)` selects.
fn first_number(field: &Field, member: &str, width: usize) -> Option<usize> {
    let first = match member.to_ascii_uppercase().as_str() {
        "" if field.tag == "rotate" && width == 1 => 3,
        ".ANGLE" if field.tag == "rotate" => 3,
        "" | ".X" | ".R" | ".S" | ".U" | ".ANGLE" => 0,
        ".Y" | ".G" | ".T" | ".V" => 1,
        ".Z" | ".B" | ".P" => 2,
        ".W" | ".A" | ".Q" => 3,
        indices => {
            let inner = indices.strip_prefix('(')?.strip_suffix(')')?;
            // Exporters give a matrix's column first.
            let (column, row) = inner.split_once(")(").unwrap_or((inner, "0"));
            usize::from(column.parse::<u16>().ok()?) + 4 * usize::from(row.parse::<u16>().ok()?)
        }
    };
    (first < field.numbers.len()).then_some(first)
}
