//! Finds the name that a user meant to type.

const LONGEST: usize = 200;

/// The candidate that `typed` is most likely a misspelling of, if any is near.
pub fn nearest_name<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).max(2);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST)
        .map(|candidate| {
            let lower = candidate.to_lowercase();
            let shortened =
                typed.len().min(lower.len()) >= 3 && (lower.starts_with(&typed) || typed.starts_with(&lower));
            let distance = strsim::osa_distance(&typed, &lower);
            (if shortened { distance.min(allowed) } else { distance }, candidate)
        })
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Whether `typed` is so near `real` that it is a slip, where it could also be a name in its own right. Names that
/// are numbered differently are not.
pub fn is_slip_for(typed: &str, real: &str) -> bool {
    let digits = |name: &str| String::from_iter(name.chars().filter(char::is_ascii_digit));
    let letters = |name: &str| name.to_lowercase().replace('_', "");
    let allowed = match typed.chars().count() {
        ..5 => 0,
        5..8 => 1,
        _ => 2,
    };
    typed != real
        && typed.len().max(real.len()) <= LONGEST
        && digits(typed) == digits(real)
        && strsim::osa_distance(&letters(typed), &letters(real)) <= allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_name() {
        for (typed, real) in [
            ("baseColour", "base_color"),
            ("metalic", "metallic"),
            ("emission", "emissive"),
            ("Tint", "tint"),
        ] {
            assert!(is_slip_for(typed, real), "{typed}");
        }
        for (typed, real) in [
            ("time", "tile"),
            ("speed", "speed"),
            ("swell", "scale"),
            ("emissive_boost", "emissive"),
            ("base_color2", "base_color"),
        ] {
            assert!(!is_slip_for(typed, real), "{typed}");
        }
    }
}
