//! The output of `llvm-tblgen --dump-json`, less the fields that combine rules do not need.

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use std::collections::HashMap;

pub struct Records(HashMap<String, Record>);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Record {
    #[serde(rename = "!superclasses")]
    classes: Vec<String>,
    /// Each is `FILE:LINE`.
    #[serde(rename = "!locs")]
    places: Vec<String>,
    pub defs: Init,
    #[serde(alias = "Match")]
    pub action0: Init,
    #[serde(alias = "Apply")]
    pub action1: Init,
    pub predicates: Init,
    pub alternatives: Init,
    #[serde(alias = "OutOperandList")]
    pub out_operands: Init,
    #[serde(alias = "InOperandList")]
    pub in_operands: Init,
    pub ret_types: Init,
    pub op_name: Init,
}

/// A value of TableGen.
#[derive(Default, Deserialize)]
#[serde(untagged)]
pub enum Init {
    #[default]
    Unset,
    Int(i64),
    /// A string, or code.
    Text(String),
    List(Vec<Init>),
    Def {
        def: String,
    },
    /// Each argument may have a name.
    Dag {
        operator: Box<Init>,
        args: Vec<(Init, Option<String>)>,
        name: Option<String>,
    },
    Other(IgnoredAny),
}

impl Init {
    pub fn def(&self) -> Option<&str> {
        if let Init::Def { def } = self { Some(def) } else { None }
    }

    pub fn operator(&self) -> Option<&str> {
        if let Init::Dag { operator, .. } = self { operator.def() } else { None }
    }

    pub fn args(&self) -> &[(Init, Option<String>)] {
        if let Init::Dag { args, .. } = self { args } else { &[] }
    }

    pub fn items(&self) -> &[Init] {
        if let Init::List(items) = self { items } else { &[] }
    }
}

impl Record {
    pub fn is(&self, class: &str) -> bool {
        self.classes.iter().any(|own| own == class)
    }

    pub fn line_in(&self, file: &str) -> Option<u32> {
        self.places.iter().rev().find_map(|place| place.strip_prefix(file)?.strip_prefix(':')?.parse().ok())
    }
}

impl Records {
    pub fn get(&self, name: &str) -> Result<&Record, String> {
        self.0.get(name).ok_or_else(|| format!("{name}, which is not defined"))
    }

    pub fn deriving_from(&self, class: &str) -> impl Iterator<Item = (&str, &Record)> {
        self.0.iter().filter(move |(_, record)| record.is(class)).map(|(name, record)| (name.as_str(), record))
    }
}

impl<'de> Visitor<'de> for Records {
    type Value = Records;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("records by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Records, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            // These are about the file as a whole.
            if name.starts_with('!') {
                map.next_value::<IgnoredAny>()?;
            } else {
                self.0.insert(name, map.next_value()?);
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Records {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Records, D::Error> {
        deserializer.deserialize_map(Records(HashMap::new()))
    }
}
