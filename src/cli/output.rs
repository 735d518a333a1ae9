//! Writes results to standard output, or to a file that is never seen half written.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::Path,
};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::terminal::{Result, usage};
use crate::support::escape;

type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    write_with(path, &|out| out.write_all(bytes))
}

pub fn write_binary(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    if path.is_none() && io::stdout().is_terminal() {
        return Err(usage("a binary would upset the terminal; give -o FILE"));
    }
    write(path, bytes)
}

/// One line, which is never held in memory as a whole.
pub fn write_json(path: Option<&Path>, value: &impl Serialize) -> Result<()> {
    write_with(path, &|out| {
        value.serialize(&mut Serializer::with_formatter(&mut *out, Inert))?;
        out.write_all(b"\n")
    })
}

/// Compact JSON, without the characters that could drive a terminal.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        match text.is_ascii() && !text.as_bytes().contains(&0x7f) {
            true => out.write_all(text.as_bytes()),
            false => out.write_all(escape::json(text).as_bytes()),
        }
    }
}

fn write_with(path: Option<&Path>, content: Content) -> Result<()> {
    let Some(path) = path else {
        // The reader may leave early.
        return match buffered(io::stdout().lock(), content) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {error}").into())
            }
            _ => Ok(()),
        };
    };
    replace(path, content)
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

fn buffered(out: impl Write, content: Content) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    content(&mut out).and_then(|()| out.flush())
}

/// Writes beside the file and renames, so that a failure or Ctrl-C leaves the old one whole.
fn replace(path: &Path, content: Content) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it));
    // A device or a pipe cannot be replaced, and a link to nowhere has nothing to lose. A stream may
    // lead to a file that the shell is appending to.
    if is_stream || old.as_ref().map_or(path.is_symlink(), |old| !old.is_file()) {
        return buffered(File::options().append(true).create(true).open(path)?, content);
    }
    let path = match old {
        // A rename would also replace a file that the user may not write.
        Some(_) => File::options().write(true).open(path).and_then(|_| path.canonicalize())?,
        None => std::path::absolute(path)?,
    };
    let create = |path: &Path| File::create_new(path);
    let new = tempfile::Builder::new()
        .prefix(".genplay")
        .make_in(path.parent().unwrap_or(&path), create)?;
    old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))?;
    buffered(new.as_file(), content)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}
