//! Writes a file so that it appears whole or not at all.
//!
//! The contents go to a file without a name in the target's folder, which the system removes however
//! the process ends. Only a finished file is given a name.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

pub struct AtomicFile {
    file: File,
    folder: PathBuf,
}

impl AtomicFile {
    /// Starts a file that is to get a name in `folder`.
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        // The system's own error is clearer than one that names a temporary file.
        let file = tempfile::tempfile_in(folder).map_err(without_path)?;
        Ok(Self { file, folder: folder.to_owned() })
    }

    /// Puts the file at `path`. If it replaces one, it takes over that one's permissions and owner.
    pub fn replace(mut self, path: &Path) -> io::Result<()> {
        let earlier = fs::metadata(path).ok();
        Ok(self.name(earlier.as_ref())?.persist(path)?)
    }

    /// Puts the file at the first of `paths` that is free, and returns that path.
    pub fn create(mut self, paths: impl Iterator<Item = PathBuf>) -> io::Result<PathBuf> {
        let mut named = self.name(None)?;
        for path in paths {
            match named.persist_noclobber(&path) {
                Ok(()) => return Ok(path),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                    named = taken.path;
                }
                Err(failed) => return Err(failed.error),
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }

    /// Gives the contents a temporary name, since only a rename replaces a file in one step.
    fn name(&mut self, earlier: Option<&Metadata>) -> io::Result<TempPath> {
        take_over(&self.file, earlier);
        let mut builder = Builder::new();
        builder.prefix(".cyclorama-");
        if let Ok(linked) = builder.make_in(&self.folder, |path| link(&self.file, path)) {
            return Ok(linked.into_temp_path());
        }
        let mut copy =
            builder.make_in(&self.folder, |path| File::create_new(path)).map_err(without_path)?;
        // The permissions come first, so that a private picture is never readable by others.
        take_over(copy.as_file(), earlier);
        self.file.rewind()?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        copy.as_file().sync_data()?;
        Ok(copy.into_temp_path())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    /// Waits for the disk, since a full network file system reports its error only then.
    fn flush(&mut self) -> io::Result<()> {
        self.file.sync_data()
    }
}

fn without_path(error: io::Error) -> io::Error {
    error.kind().into()
}

/// Gives `file` the owner and permissions of the one that it replaces, as far as they can be set.
fn take_over(file: &File, earlier: Option<&Metadata>) {
    let Some(earlier) = earlier else { return };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, whereas a user may choose among their own groups.
        let _ = fchown(file, None, Some(earlier.gid()));
        let _ = fchown(file, Some(earlier.uid()), None);
    }
    // This fails on file systems that have no permissions, such as FAT.
    let _ = file.set_permissions(earlier.permissions());
}

/// Names a file that was opened with `O_TMPFILE`, in the way that open(2) describes.
#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, descriptor, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_file: &File, _path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_that_cannot_be_linked_are_copied() {
        let folder = tempfile::tempdir().unwrap();
        let file = tempfile::NamedTempFile::new_in(&folder).unwrap().into_file();
        let mut unlinked = AtomicFile { file, folder: folder.path().to_owned() };
        unlinked.write_all(b"picture").unwrap();
        unlinked.replace(&folder.path().join("a")).unwrap();
        assert_eq!(fs::read(folder.path().join("a")).unwrap(), b"picture");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
