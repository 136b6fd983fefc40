//! The flags that describe a log, and the exit codes of a log that cannot be read.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;
use fields::unescape;
use logs::{Delimiter, Description, Error, FieldError, Layout};

use crate::databases::encoding_named;
use crate::failure::{Exit, Failure};

/// The flags that say how a log is laid out.
#[derive(clap::Args, Clone, Debug)]
pub struct LogFlags {
    /// The kind of log [default: the one that most of the first lines fit]
    #[arg(long, value_name = "NAME", value_parser = layout())]
    layout: Option<Layout>,

    /// The server's own format: nginx's log_format, Apache's LogFormat or Tomcat's pattern, bare or as the whole directive
    #[arg(long, value_name = "FORMAT", value_parser = log_format, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["layout", "delimiter", "header"])]
    log_format: Option<Layout>,

    /// For any other log, what separates its fields: any text, tab, \x01, or blanks for runs of white space
    #[arg(long, value_name = "D", value_parser = delimiter, conflicts_with = "layout")]
    delimiter: Option<Delimiter>,

    /// Each file begins with a header. Needed only where its content does not show that
    #[arg(long)]
    header: bool,

    /// The names of all the fields, separated by commas
    #[arg(long, value_name = "NAMES", value_parser = columns)]
    columns: Option<Columns>,

    /// The log's encoding, such as gbk; the output is then UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding_named)]
    pub encoding: Option<&'static Encoding>,
}

/// Under its own name, clap takes the list for one value and not for many.
type Columns = Vec<String>;

impl LogFlags {
    /// What these flags say about a log.
    pub fn description(&self) -> Description {
        let delimited = self.delimiter.clone().map(Layout::delimited);
        Description {
            layout: self.layout.clone().or(self.log_format.clone()).or(delimited),
            header: self.header,
            columns: self.columns.clone().unwrap_or_default(),
            ..Description::default()
        }
    }

    /// Whether NULs at the start of a line are a hole in the file, rather than delimiters.
    pub fn skips_holes(&self) -> bool {
        !matches!(&self.delimiter, Some(Delimiter::Exactly(bytes)) if bytes[0] == 0)
    }
}

fn layout() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::names())
        .try_map(|it| Layout::named(&it).ok_or("no such layout"))
}

fn log_format(text: &str) -> Result<Layout, String> {
    Layout::from_log_format(&unescaped(text)?).map_err(|error| match Layout::named(text) {
        Some(_) => format!("that is a layout's name: give --layout {text}"),
        None => error.to_string(),
    })
}

/// Reads a delimiter as it is typed.
pub fn delimiter(text: &str) -> Result<Delimiter, String> {
    let bytes = match text {
        "blanks" => return Ok(Delimiter::Blanks),
        "tab" => b"\t".into(),
        "space" => b" ".into(),
        "comma" => b",".into(),
        // Hive's two spellings of its default.
        r"\001" | r"\u0001" => b"\x01".into(),
        _ => unescape(text),
    };
    if bytes.is_empty() || bytes.iter().any(|byte| b"\r\n".contains(byte)) {
        return Err("a delimiter is not empty, and has no line end".into());
    }
    Ok(Delimiter::Exactly(bytes))
}

fn columns(text: &str) -> Result<Columns, String> {
    fields::items(text).map(|name| Ok(unescaped(name)?.trim().into())).collect()
}

fn unescaped(text: &str) -> Result<String, String> {
    String::from_utf8(unescape(text)).map_err(|_| format!("the bytes of `{text}` are not UTF-8"))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(error) => error.into(),
            Error::NoDelimiter { .. } => Self::new(Exit::Usage, error),
            Error::ChangedInSplit { .. } => {
                Self::new(Exit::Data, format_args!("{error}: submit the job with --whole-files"))
            }
            _ => Self::new(Exit::Data, error),
        }
    }
}

impl From<FieldError> for Failure {
    fn from(error: FieldError) -> Self {
        Self::new(Exit::Usage, error)
    }
}
