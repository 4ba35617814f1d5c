//! Where `-o` leads, and the checks that keep a picture from destroying anything there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::app::atomic_file::AtomicFile;
use crate::import::{self, Source};
use crate::text::printable;

/// The extensions of formats that are neither read nor written, a kind to each string. A file of
/// such a name would not be what its name says, and one that exists is somebody's work.
const FOREIGN_EXTENSIONS: [&str; 7] = [
    // Meshes, scenes and their companions.
    "3dm 3ds abc amf ase b3d bgeo bin blend c4d dae drc fbx glsl ktx ktx2 lwo ma max mb md2 md3 mdl \
     mesh msh mtl off osgb pmx skp usd usda usdc usdz vox vrm vrml vtk vtp vtu wrl x x3d ztl",
    // CAD and manufacturing.
    "bgcode brep catpart dwg dxf f3d fcstd gco gcode iam ifc iges igs ipt jt nc prt sat scad sldasm \
     sldprt step stp x_t",
    // Point clouds, splats and arrays.
    "dcm e57 h5 hdf5 ksplat las laz nii npy npz pcd pts ptx sog splat spz xyz",
    // Pictures.
    "ai apng avif bmp cr2 dds dng eps exr hdr heic heif ico jfif jp2 jxl nef pam pbm pgm pnm ppm \
     ps psd qoi raw six sixel svgz tga tif tiff webp xcf xpm",
    // Video and sound.
    "3gp avi flac flv m4a m4v mkv mov mp3 mp4 mpeg mpg ogg ogv wav webm wmv",
    // Documents and data.
    "csv db doc docx epub geojson htm html ipynb odp ods odt pdf ppt pptx rtf sqlite tsv xhtml xls \
     xlsx xml yaml yml",
    // Archives.
    "7z br bz2 gz lz4 rar tar tgz xz zip zst",
];

/// Linux gives up after this many symbolic links (path_resolution(7)).
const MAX_LINKS: usize = 40;

pub struct Destination {
    /// The path as it was given.
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    /// A regular file, or none yet, at this path, to which any symbolic links lead.
    File(PathBuf),
    /// A device, a pipe, or an open descriptor such as `/dev/stdout`, which cannot be replaced.
    Stream,
}

impl Destination {
    /// Refuses a path that names, or holds, something other than what `render` writes.
    pub fn new(path: &Path) -> Result<Self> {
        let check = || {
            check_extension(path)?;
            let kind = Kind::of(path)?;
            if let Kind::File(file) = &kind {
                check_extension(file)?;
                check_replaceable(file)?;
            }
            anyhow::Ok(Self { path: path.to_owned(), kind })
        };
        check().with_context(|| name_of(path))
    }

    /// Refuses to be one of `inputs`, under whatever name.
    pub fn check_is_none_of<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
        self.check_identities(inputs.filter_map(identity))
    }

    pub fn check_is_not_stdin(&self) -> Result<()> {
        self.check_identities(Handle::stdin().into_iter())
    }

    fn check_identities(&self, mut inputs: impl Iterator<Item = Handle>) -> Result<()> {
        ensure!(
            !identity(&self.path).is_some_and(|own| inputs.any(|input| input == own)),
            "{}: the picture would overwrite a file that it shows",
            name_of(&self.path)
        );
        Ok(())
    }

    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let fill = |target: &mut dyn Write| {
            let mut out = BufWriter::new(target);
            content(&mut out)?;
            out.flush()
        };
        let write = || match &self.kind {
            // Appending keeps what a file behind `/dev/stdout` holds already.
            Kind::Stream => fill(&mut File::options().append(true).open(&self.path)?),
            Kind::File(path) => {
                let mut file = AtomicFile::new_in(folder_of(path)).map_err(|error| {
                    io::Error::other(format!("no file can be made in its folder: {error}"))
                })?;
                fill(&mut file)?;
                file.replace(path)
            }
        };
        write().with_context(|| name_of(&self.path))
    }
}

impl Kind {
    fn of(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() => return Ok(Self::Stream),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let folder = folder_of(&path);
            let real_folder = folder.canonicalize()?;
            if real_folder.starts_with("/proc") || real_folder == Path::new("/dev/fd") {
                return Ok(Self::Stream);
            }
            let Ok(target) = fs::read_link(&path) else { break };
            path = folder.join(target);
        }
        Ok(Self::File(path))
    }
}

fn check_extension(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut foreign = FOREIGN_EXTENSIONS.iter().flat_map(|kind| kind.split(' '));
    let is_only_read = import::is_known(path)
        && !import::is_art(path)
        && !["png", "bin", "csv", "tsv", "gz", "zst"].contains(&&*extension);
    ensure!(
        !is_only_read && !foreign.any(|it| it == extension),
        "cannot write .{extension} files; use .png, .svg, .gif, .cast, .ans or .txt"
    );
    Ok(())
}

fn check_replaceable(path: &Path) -> Result<()> {
    let Ok(earlier) = fs::metadata(path) else { return Ok(()) };
    // A rename asks only for the folder's permission, so the file's own is tested here.
    ensure!(!earlier.permissions().readonly(), "the file is read-only");
    File::options().write(true).open(path)?;
    ensure!(
        !import::holds_model_or_scene(&Source::disk(path)),
        "the picture would overwrite a model or a scene"
    );
    Ok(())
}

/// Only a regular file is opened, since opening a named pipe can block for ever.
fn identity(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn name_of(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
