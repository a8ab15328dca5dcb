//! Turns a source file into a program, in a temporary folder.

mod driver;
mod java;
mod sanitizers;

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

pub(super) use driver::ANSWERS_MARK;
use tempfile::TempDir;

use super::Problem;
use super::language::Language;
use super::limits::Limits;
use super::process_group;
use super::program::{Ending, Program};
use crate::base::{Error, Notes, Result, bail, progress};
use crate::formats::Input;

const COMPILER_LIMITS: Limits = Limits {
    cpu_time: Duration::from_secs(120),
    megabytes: None,
};
const MOST_COMPILER_LINES: usize = 12;
/// Baekjoon lets a program recurse far deeper than a usual system does.
const STACK_MEGABYTES: u64 = 512;
/// Java needs about this much memory besides its heap.
const JAVA_OVERHEAD_MEGABYTES: u64 = 48;

/// A copy of the user's source file, with everything that is made from it.
pub(super) struct Source {
    pub(super) language: Language,
    original: PathBuf,
    /// The user's own code, without the driver.
    text: String,
    folder: TempDir,
    /// The name of the copy in the folder.
    name: String,
    has_driver: bool,
}

impl Source {
    pub(super) fn copy(original: &Path, language: Language, problem: Problem) -> Result<Self> {
        // The copy is always UTF-8, so Korean comments in CP949 do not stop the compiler.
        let text = Input::new(original.into(), None).read_text(&mut Notes::new())?;
        let driver = driver::driver_for(language, &text).filter(|_| problem == Problem::Table);

        let own_name = original.file_name().unwrap_or_default().to_string_lossy();
        let name = match language {
            Language::Java => java::file_name(&text),
            _ => None,
        };
        let source = Self {
            language,
            original: original.into(),
            folder: TempDir::with_prefix("cellsh-")?,
            name: name.unwrap_or_else(|| own_name.into_owned()),
            has_driver: driver.is_some(),
            text,
        };

        let code = format!("{}\n{}", source.text, driver.unwrap_or_default());
        fs::write(source.copy_path(), code)?;
        Ok(source)
    }

    /// Compiles the source if its language needs that, and returns the program that runs it.
    pub(super) fn build(&self, limits: Limits) -> Result<Program> {
        process_group::allow_stack_of(STACK_MEGABYTES);

        let words = match self.language {
            Language::Python => self.checked_python()?,
            Language::JavaScript => self.checked_javascript()?,
            Language::Java => self.compiled_java(limits)?,
            Language::C | Language::Cpp => self.compiled_natively(&["-O2"])?,
        };
        Ok(self.program(words, limits))
    }

    /// Removes the temporary folder from the paths in a message.
    pub(super) fn without_folder(&self, message: &str) -> String {
        let folder = format!("{}{MAIN_SEPARATOR}", self.folder.path().display());
        message.replace(&folder, "")
    }

    fn program(&self, words: Vec<OsString>, limits: Limits) -> Program {
        let mut program = Program::new(words, limits);
        program.has_driver = self.has_driver;

        // A Python program may import its neighbours, and must leave no compiled files among them.
        program.variables = vec![
            ("PYTHONPATH", self.original_folder().into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ];
        program
    }

    fn copy_path(&self) -> PathBuf {
        self.folder.path().join(&self.name)
    }

    fn original_folder(&self) -> PathBuf {
        Path::new(".").join(self.original.parent().unwrap_or(Path::new("")))
    }

    fn checked_python(&self) -> Result<Vec<OsString>> {
        // On Windows, `python3` is often only a link to the shop.
        let python = if cfg!(windows) {
            self.tool(&["py", "python"])?
        } else {
            self.tool(&["python3", "python"])?
        };

        self.compile(self.command(&python, &["-m", "py_compile"]))?;
        Ok(self.command(&python, &[]))
    }

    fn checked_javascript(&self) -> Result<Vec<OsString>> {
        let node = self.tool(&["node", "nodejs"])?;
        self.compile(self.command(&node, &["--check"]))?;

        // On Windows the stack cannot be enlarged, so Node.js must keep its own limit.
        let options: &[&str] = if cfg!(windows) {
            &[]
        } else {
            &["--stack-size=65536"]
        };
        Ok(self.command(&node, options))
    }

    fn compiled_java(&self, limits: Limits) -> Result<Vec<OsString>> {
        let folder = self.folder.path();
        let mut compiler =
            self.command(&self.tool(&["javac"])?, &["-encoding", "UTF-8", "-nowarn"]);
        compiler.extend(["-d".into(), folder.into()]);
        self.compile(compiler)?;

        let mut words: Vec<OsString> = vec![self.tool(&["java"])?];
        words.push(format!("-Xss{STACK_MEGABYTES}m").into());
        words.extend(["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms32m"].map(OsString::from));

        // Without a limit on its heap, Java would let garbage count as memory.
        if let Some(megabytes) = limits.megabytes {
            words.push(format!("-Xmx{}m", megabytes - JAVA_OVERHEAD_MEGABYTES).into());
        }

        let class = if self.has_driver {
            driver::JAVA_CLASS
        } else {
            java::main_class(&self.text)
        };
        words.extend([
            "-cp".into(),
            folder.into(),
            java::full_name(&self.text, class).into(),
        ]);
        Ok(words)
    }

    fn compiled_natively(&self, options: &[&str]) -> Result<Vec<OsString>> {
        let (compiler, standard) = match self.language {
            Language::C => (self.tool(&["gcc", "clang", "cc"])?, "-std=gnu11"),
            _ => (self.tool(&["g++", "clang++", "c++"])?, "-std=gnu++17"),
        };
        let executable = self
            .folder
            .path()
            .join("program")
            .with_extension(env::consts::EXE_EXTENSION);

        let mut words = self.command(&compiler, options);
        words.extend([standard, "-w", "-lm", "-DONLINE_JUDGE"].map(OsString::from));
        words.extend(["-iquote".into(), self.original_folder().into()]);
        words.extend(["-o".into(), executable.clone().into()]);

        // A `main` that tries the samples gives way to the driver's.
        if self.has_driver {
            words.push("-Dmain=unused_main".into());
        }
        if cfg!(windows) {
            words.push(format!("-Wl,--stack,{}", STACK_MEGABYTES << 20).into());
        }

        self.compile(words)?;
        Ok(vec![executable.into()])
    }

    /// Returns a command that ends with the copy of the source.
    fn command(&self, tool: &OsString, options: &[&str]) -> Vec<OsString> {
        let mut words = vec![tool.clone()];
        words.extend(options.iter().map(OsString::from));
        words.push(self.copy_path().into());
        words
    }

    /// Returns the first of these programs that is installed.
    fn tool(&self, names: &[&str]) -> Result<OsString> {
        match names.iter().find_map(|name| which::which(name).ok()) {
            Some(path) => Ok(path.into()),
            None => Err(Error::new(format!(
                "{} needs {}, which is not installed or not on the PATH",
                self.original.display(),
                names[0]
            ))),
        }
    }

    fn compile(&self, words: Vec<OsString>) -> Result<()> {
        let run = Program::new(words, COMPILER_LIMITS).run("", || progress::report(0, 1))?;
        let file = self.original.display();

        match run.ending {
            Ending::Exited(status) if status.success() => Ok(()),
            Ending::Exited(_) => {
                let message = self.without_folder(&(run.complaints + &run.printed));
                let lines = message.trim_end().lines().take(MOST_COMPILER_LINES);
                Err(Error::new(format!("{file} does not compile")).quoting(lines))
            }
            _ => bail!("the compiler did not finish with {file}"),
        }
    }
}
