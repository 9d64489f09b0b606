//! glTF lets an integer be written as `3.0` or `3e2`, which serde does not take for one.

/// The same JSON with such numbers written plainly, and padded so that later columns stay where they were.
pub fn plainly(json: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find(|c: char| c == '"' || c.is_ascii_digit()) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let end = if rest.starts_with('"') {
            end_of_string(rest)
        } else {
            rest.find(|c: char| !c.is_ascii_digit() && !".eE+-".contains(c))
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        match token.parse::<f64>() {
            Ok(number) if f64::from(number as u32) == number => {
                // A formatter's width cannot pass 65,535.
                let plain = (number as u32).to_string();
                out += &plain;
                out += &" ".repeat(token.len().saturating_sub(plain.len()));
            }
            _ => out += token,
        }
    }
    out + rest
}

/// The place after the closing quote of the string that `text` starts with.
fn end_of_string(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}
