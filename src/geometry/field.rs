//! Named numbers at each point or vertex, such as a scan's intensity or its labels.

use std::fmt::{self, Display};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::number::Rounded;

/// A field of whole numbers holds labels if its name has one of these words.
const LABEL_WORDS: [&str; 7] =
    ["label", "class", "segment", "semantic", "instance", "categor", "cluster"];
/// So does one of any name whose values span less than this, unless it has just one.
const MAX_SPAN_OF_UNNAMED_LABELS: f64 = 24.0;
/// A field of more different values is a quantity, whatever its name.
const MAX_LABELS: usize = 1 << 16;

/// A list of numbers, in the narrowest type that holds them all exactly.
#[derive(Clone, Debug)]
pub enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates the body with `list` bound to the vector, whatever its type.
macro_rules! with_list {
    ($values:expr, $list:ident => $body:expr) => {
        match $values {
            Values::U8($list) => $body,
            Values::U16($list) => $body,
            Values::F32($list) => $body,
            Values::F64($list) => $body,
        }
    };
}

impl Default for Values {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

impl Values {
    #[inline]
    pub fn push(&mut self, value: f64) {
        match self {
            Self::U8(list) if f64::from(value as u8) == value => list.push(value as u8),
            Self::U16(list) if f64::from(value as u16) == value => list.push(value as u16),
            Self::F32(list) if f64::from(value as f32) == value || value.is_nan() => {
                list.push(value as f32)
            }
            Self::F64(list) => list.push(value),
            _ => self.widen_and_push(value),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, value: f64) {
        *self = match &*self {
            Self::U8(list) => Self::U16(list.iter().map(|&it| it.into()).collect()),
            Self::U16(list) => Self::F32(list.iter().map(|&it| it.into()).collect()),
            _ => Self::F64(self.iter().collect()),
        };
        self.push(value);
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        with_list!(self, list => widened(list[row]))
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..with_list!(self, list => list.len())).map(|row| self.get(row))
    }

    /// Returns the least and the greatest finite value.
    fn range(&self) -> Option<[f64; 2]> {
        let [low, high] = with_list!(self, list => {
            let finite = list.iter().map(|&it| widened(it)).filter(|it| it.is_finite());
            finite.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)])
        });
        (low <= high).then_some([low, high])
    }

    fn reorder(&mut self, order: &[u32]) {
        with_list!(self, list => reorder(list, order));
    }
}

impl FromIterator<f64> for Values {
    fn from_iter<T: IntoIterator<Item = f64>>(numbers: T) -> Self {
        let mut values = Self::default();
        numbers.into_iter().for_each(|number| values.push(number));
        values
    }
}

#[inline]
fn widened(value: impl Into<f64>) -> f64 {
    value.into()
}

/// Puts the element that `order` names at each place. An empty list stays empty.
pub(super) fn reorder<T: Copy + Send + Sync>(list: &mut Vec<T>, order: &[u32]) {
    if !list.is_empty() {
        let gathered = order.par_iter().with_min_len(1 << 16).map(|&from| list[from as usize]);
        *list = gathered.collect();
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Arc<str>,
    /// NaN marks a missing value.
    pub values: Values,
    /// The least and the greatest finite value.
    pub range: [f64; 2],
    /// The values that occur, in order, if they name kinds of things. A quantity has none.
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub value: i64,
    /// What the value means, where the format says.
    pub meaning: Option<Arc<str>>,
}

impl Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.value)?;
        self.meaning.iter().try_for_each(|meaning| write!(formatter, " {meaning}"))
    }
}

impl Field {
    /// Makes a field whose name and values decide whether it holds labels. Returns `None` if no
    /// value is finite.
    pub fn new(name: &str, values: Values) -> Option<Self> {
        let mut field = Self::quantity(name, values)?;
        let span = field.range[1] - field.range[0];
        if field.is_named_as_labels() || (1.0..MAX_SPAN_OF_UNNAMED_LABELS).contains(&span) {
            field.labels = field.distinct_whole_numbers().unwrap_or_default();
        }
        Some(field)
    }

    pub fn quantity(name: &str, values: Values) -> Option<Self> {
        Some(Self { name: name.into(), range: values.range()?, values, labels: Vec::new() })
    }

    /// Treats the values as labels, each of which is an index into `meanings`. An empty one is none.
    pub fn explain(&mut self, meanings: &[impl AsRef<str>]) {
        self.labels = self.distinct_whole_numbers().unwrap_or_default();
        for Label { value, meaning } in &mut self.labels {
            let text = usize::try_from(*value).ok().and_then(|index| meanings.get(index));
            *meaning = text.map(AsRef::as_ref).filter(|it| !it.is_empty()).map(Arc::from);
        }
    }

    /// Whether the name says that it holds labels, or the format has explained them.
    pub fn is_named_as_labels(&self) -> bool {
        LABEL_WORDS.iter().any(|word| self.name.contains(word))
            || self.labels.iter().any(|label| label.meaning.is_some())
    }

    /// Writes one of its values, with as many digits as tell it from the others.
    pub fn describe(&self, value: f64) -> String {
        match self.labels.iter().find(|label| label.value as f64 == value) {
            Some(label) => label.to_string(),
            None if !value.is_finite() => value.to_string(),
            None if self.range[0] == self.range[1] => Rounded::to_digits(value, 5).to_string(),
            None => Rounded::new(value, self.range[1] - self.range[0], 4).to_string(),
        }
    }

    /// Compares names in any case, and with or without the prefix that CloudCompare adds.
    pub fn is_called(&self, name: &str) -> bool {
        let bare = self.name.strip_prefix("scalar_").unwrap_or(&self.name);
        self.name.eq_ignore_ascii_case(name) || bare.eq_ignore_ascii_case(name)
    }

    fn distinct_whole_numbers(&self) -> Option<Vec<Label>> {
        if let Values::U8(bytes) = &self.values {
            let mut occurs = [false; 256];
            bytes.iter().for_each(|&byte| occurs[usize::from(byte)] = true);
            let values = (0..256).filter(|&value| occurs[value as usize]);
            return Some(values.map(|value| Label { value, meaning: None }).collect());
        }
        let (mut seen, mut previous) = (FxHashSet::default(), f64::NAN);
        for value in self.values.iter().filter(|value| !value.is_nan()) {
            if std::mem::replace(&mut previous, value) != value {
                if value as i64 as f64 != value || seen.len() > MAX_LABELS {
                    return None;
                }
                seen.insert(value as i64);
            }
        }
        let mut values: Vec<i64> = seen.into_iter().collect();
        values.sort_unstable();
        Some(values.into_iter().map(|value| Label { value, meaning: None }).collect())
    }
}

/// The fields of some geometry. Whatever is cut or simplified from it shares their values.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    table: Arc<Vec<Field>>,
    /// Each vertex's row in the table. It is empty where that is the vertex's own number.
    rows: Vec<u32>,
}

impl Fields {
    pub fn new(table: Vec<Field>) -> Self {
        Self { table: Arc::new(table), rows: Vec::new() }
    }

    pub fn all(&self) -> &[Field] {
        &self.table
    }

    pub fn all_mut(&mut self) -> &mut [Field] {
        Arc::make_mut(&mut self.table).as_mut_slice()
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.table.iter().position(|field| field.is_called(name))
    }

    #[inline]
    pub fn value(&self, field: usize, vertex: usize) -> f64 {
        self.table[field].values.get(self.row(vertex) as usize)
    }

    /// Returns the value within a triangle. A label is that of the nearest corner.
    #[inline]
    pub fn interpolate(&self, field: usize, vertices: [usize; 3], weights: Vec3) -> f64 {
        let values = DVec3::from(vertices.map(|vertex| self.value(field, vertex)));
        if self.table[field].labels.is_empty() && values.is_finite() {
            return values.x + (values - values.x).dot(weights.as_dvec3());
        }
        values[weights.max_position()]
    }

    #[inline]
    pub fn row(&self, vertex: usize) -> u32 {
        self.rows.get(vertex).copied().unwrap_or(vertex as u32)
    }

    /// Adds a vertex that has the values of `vertex` in `source`. All must come from one table.
    pub fn push_from(&mut self, source: &Self, vertex: usize) {
        if !source.is_empty() {
            if self.rows.is_empty() {
                self.table = Arc::clone(&source.table);
            }
            self.rows.push(source.row(vertex));
        }
    }

    pub fn subset(&self, vertices: &[u32]) -> Self {
        let mut subset = Self::default();
        for &vertex in if self.is_empty() { &[] } else { vertices } {
            subset.push_from(self, vertex as usize);
        }
        subset
    }

    /// Keeps only the rows that are used, in the order of their vertices.
    pub fn compact(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        if !rows.is_empty() {
            self.reorder(&rows);
            Arc::make_mut(&mut self.table).retain_mut(|field| {
                let labels = field.distinct_whole_numbers().unwrap_or_default();
                let occurs =
                    |label: &Label| labels.binary_search_by_key(&label.value, |it| it.value);
                field.labels.retain(|label| occurs(label).is_ok());
                field.values.range().map(|range| field.range = range).is_some()
            });
        }
    }

    /// Adds a field with a value for each vertex, before the others and in place of any of its name.
    pub fn insert(&mut self, field: Field) {
        self.compact();
        let table = Arc::make_mut(&mut self.table);
        table.retain(|old| old.name != field.name);
        table.insert(0, field);
    }

    /// Follows the vertices into a new order.
    pub(super) fn reorder(&mut self, order: &[u32]) {
        if !self.rows.is_empty() {
            return reorder(&mut self.rows, order);
        }
        self.all_mut().iter_mut().for_each(|field| field.values.reorder(order));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_widen_only_as_far_as_they_must_and_stay_exact() {
        let numbers = [3.0, 255.0, 256.0, -1.0, 0.5, 0.1, 4e15 + 1.0];
        let sizes: Vec<usize> = (1..=numbers.len())
            .map(|count| {
                let values: Values = numbers[..count].iter().copied().collect();
                assert!(values.iter().eq(numbers[..count].iter().copied()));
                with_list!(&values, list => size_of_val(&list[0]))
            })
            .collect();
        assert_eq!(sizes, [1, 1, 2, 4, 4, 8, 8]);
    }

    #[test]
    fn labels_are_whole_numbers_that_are_few_or_are_called_so() {
        let labels = |name, numbers: &[f64]| {
            let field = Field::new(name, numbers.iter().copied().collect()).unwrap();
            field.labels.iter().map(|label| label.value).collect::<Vec<_>>()
        };
        assert_eq!(labels("scalar_class", &[900.0, -1.0, f64::NAN, 900.0]), [-1, 900]);
        assert_eq!(labels("column7", &[2.0, 12.0]), [2, 12]);
        assert_eq!(labels("intensity", &[2.0, 200.0]), [0; 0]);
        assert_eq!(labels("class_score", &[0.0, 0.5, 1.0]), [0; 0]);
    }
}
