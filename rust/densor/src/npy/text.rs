//! The text of a header: a Python dictionary of three keys, as any version of Python or another writer spells it.

use super::descr;
use super::header::{Header, invalid};
use crate::types::{Error, Result, shape};

/// Reads the dictionary. Nothing in it nests, so nothing here recurses.
pub fn parse(text: &[u8]) -> Result<Header> {
    let mut text = Cursor { rest: text };
    let (mut element, mut fortran_order, mut dims) = (None, None, None);
    text.expect("{")?;
    while !text.eat("}") {
        let key = text.string()?;
        text.expect(":")?;
        match key.as_str() {
            "descr" if text.eat("[") || text.eat("(") => {
                return Err(invalid("it holds structured records, not numbers"));
            }
            "descr" => element = Some(descr::parse(&text.string()?)?),
            "fortran_order" => fortran_order = Some(text.boolean()?),
            "shape" => dims = Some(text.sizes()?),
            _ => return Err(invalid(format!("its header has the unknown key {key:?}"))),
        }
        if !text.sees("}") {
            text.expect(",")?;
        }
    }
    text.skip_blanks();
    if !text.rest.is_empty() {
        return Err(text.unexpected("nothing more"));
    }
    let lacks = |key| invalid(format!("its header lacks '{key}'"));
    let (dtype, big_endian) = element.ok_or_else(|| lacks("descr"))?;
    Ok(Header {
        dtype,
        shape: shape::collect(dims.ok_or_else(|| lacks("shape"))?.into_iter()).map_err(invalid)?,
        fortran_order: fortran_order.ok_or_else(|| lacks("fortran_order"))?,
        big_endian,
    })
}

struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| wanted(byte)).count());
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            if !self.rest.starts_with(b"#") {
                return;
            }
            self.take_while(|byte| byte != b'\n');
        }
    }

    fn sees(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.starts_with(token.as_bytes())
    }

    fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.rest = &self.rest[token.len()..];
        }
        seen
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("'{token}'"))) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = String::from_utf8_lossy(&self.rest[..self.rest.len().min(24)]);
        invalid(format!("bad header: expected {wanted} at {:?}", found.trim_end()))
    }

    fn string(&mut self) -> Result<String> {
        let _ = ["u", "U", "r", "R"].into_iter().any(|prefix| self.eat(prefix));
        let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) else {
            return Err(self.unexpected("a string"));
        };
        let string = self.take_while(|byte| byte != quote.as_bytes()[0]);
        self.expect(quote)?;
        Ok(String::from_utf8_lossy(string).into_owned())
    }

    fn boolean(&mut self) -> Result<bool> {
        let value = self.eat("True");
        if value || self.eat("False") { Ok(value) } else { Err(self.unexpected("True or False")) }
    }

    /// A tuple. A list, or one size without its comma, means the same, though NumPy refuses them.
    fn sizes(&mut self) -> Result<Vec<usize>> {
        let close = if self.eat("[") { "]" } else { self.expect("(").map(|()| ")")? };
        let mut sizes = Vec::new();
        while !self.eat(close) {
            sizes.push(self.size()?);
            if !self.sees(close) {
                self.expect(",")?;
            }
        }
        Ok(sizes)
    }

    fn size(&mut self) -> Result<usize> {
        if self.eat("-") {
            return Err(invalid("its shape has a negative size"));
        }
        self.eat("+");
        let prefixes = [("0x", 16), ("0X", 16), ("0o", 8), ("0O", 8), ("0b", 2), ("0B", 2)];
        let radix = prefixes.into_iter().find(|(prefix, _)| self.eat(prefix)).map_or(10, |(_, radix)| radix);
        let digits = self.take_while(|byte| char::from(byte).is_digit(radix) || byte == b'_');
        let digits = String::from_utf8_lossy(digits).replace('_', "");
        if digits.is_empty() {
            return Err(self.unexpected("a size"));
        }
        // Python 2 marks its long integers.
        self.eat("L");
        usize::from_str_radix(&digits, radix)
            .map_err(|_| invalid(format!("its header claims more data than a tensor holds: a size of {digits}")))
    }
}
