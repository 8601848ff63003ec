//! Numbers and users' text, made fit to print.

use std::time::Duration;

use itertools::Itertools;

use crate::{Result, invalid};

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect_vec();
    groups.join(",")
}

/// `1 move` or `2 moves`
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `2.5`, `31.415927` or `0.00000012`: up to six decimals from the first digit on, and no zeros after them.
pub fn decimal(number: f64) -> String {
    let zeros = if number > 0.0 { (-number.log10()).clamp(0.0, 300.0) as usize } else { 0 };
    format!("{number:.0$}", 6 + zeros).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `248.4 MB`, in powers of 1,000.
pub fn bytes(bytes: u64) -> String {
    match bytes as f64 {
        bytes if bytes < 1e6 => format!("{:.0} kB", bytes / 1e3),
        bytes if bytes < 1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}

/// `35 ms`, `4.2 s` or `3 days`
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds if seconds < 120.0 => format!("{seconds:.1} s"),
        seconds if seconds < 7200.0 => format!("{:.0} min", seconds / 60.0),
        seconds if seconds < 172_800.0 => format!("{:.0} h", seconds / 3600.0),
        seconds => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// The text with spaces for the control characters that would break a line or steer a terminal.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of a user's text, to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    format!("{text:.40}").escape_debug().to_string()
}

/// The pieces in lines of up to this width, with `gap` between those that share a line.
pub fn wrapped(pieces: impl IntoIterator<Item: Into<String>>, gap: &str, width: usize) -> Vec<String> {
    let join = |line: String, piece: String| {
        if line.len() + gap.len() + piece.len() <= width { Ok(line + gap + &piece) } else { Err((line, piece)) }
    };
    pieces.into_iter().map(Into::into).coalesce(join).collect()
}

/// Other spellings that people know, each with the name that it stands for.
const ALIASES: [(&str, &str); 3] = [("a*", "astar"), ("ida*", "ida"), ("bae*", "bae")];

/// The other spellings of a choice's name.
pub fn aliases(name: &str) -> impl Iterator<Item = &'static str> {
    ALIASES.into_iter().filter_map(move |(alias, meant)| (meant == name).then_some(alias))
}

/// The one of `all` that has this name.
pub fn named<T: Copy + Into<&'static str>>(text: &str, all: &[T]) -> Result<T> {
    let is_named = |name| aliases(name).chain([name]).any(|it| it.eq_ignore_ascii_case(text));
    let found = all.iter().copied().find(|&choice| is_named(choice.into()));
    found.ok_or_else(|| invalid!("`{text}` is not one of {}", all.iter().map(|&choice| choice.into()).join(", ")))
}

/// Declares an enum that users choose from. It gets `ALL` and `name`, and `parse`, serde and clap know its values by
/// their names in kebab case.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    ($(#[$attribute:meta])* pub enum $choice:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray, serde::Serialize)]
        #[serde(into = "&'static str")]
        #[strum(serialize_all = "kebab-case")]
        $(#[$attribute])*
        pub enum $choice $variants

        impl $choice {
            /// Every value.
            pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The name that options and results use for it.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::words::named(text, Self::ALL)
            }
        }

        #[cfg(feature = "clap")]
        impl clap::ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(clap::builder::PossibleValue::new(self.name()).aliases($crate::words::aliases(self.name())))
            }
        }



        impl<'de> serde::Deserialize<'de> for $choice {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> $crate::Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
