//! Turns a value that has templates in it into an expression that builds the value.

use std::sync::Arc;

use super::nodes::Checker;
use super::params::Site;
use super::resolved::Arg;
use crate::compact::sort_by_key;
use crate::expr::{Expression, Term, parse_template, template_keys};
use crate::{Code, Json, ParamSpec, Type, has_template, shortened, template_text};

impl Checker<'_> {
    /// `name` is what messages call the value.
    pub fn templated(&mut self, site: Site<'_>, name: &str, given: &Json, wanted: &Type) -> Option<Arg> {
        let root = self.part(site, &format!("'{name}'"), given, &ParamSpec::new(wanted.clone()))?;
        let expression = Expression::new(root);
        // A line with no slots costs a tick no more than a plain string, and a save needs no copy of it.
        let constant = expression.keys.is_empty().then(|| wanted.admit(expression.evaluate(&|_| None).ok()?)).flatten();
        Some(constant.map_or_else(|| Arg::Expression(Arc::new(expression)), Arg::Literal))
    }

    fn part(&mut self, site: Site<'_>, name: &str, given: &Json, spec: &ParamSpec) -> Option<Term> {
        let anything = ParamSpec::default();
        let cause: String = match (&spec.value_type, given) {
            _ if !has_template(given) => match spec.read(given) {
                Ok(value) => return Some(Term::Constant(value)),
                Err(cause) => cause,
            },
            (Type::String | Type::Any, _) if let Some(text) = template_text(given) => {
                return self.template(site, name, text);
            }
            (wanted, _) if template_text(given).is_some() => {
                format!("must be {}, not text with slots", wanted.in_words())
            }
            (_, Json::Object(fields)) if fields.contains_key("$text") => {
                "must have text for '$text', and beside it at most an 'id', which is text too".to_owned()
            }
            (Type::Any, Json::Array(items)) => return self.items(site, name, items, &anything),
            (Type::List(item), Json::Array(items)) => return self.items(site, name, items, item),
            (Type::Record(declared), Json::Object(fields)) if !declared.is_empty() => {
                let stray = fields.keys().find(|field| !declared.contains_key(field.as_str()));
                let missing =
                    declared.iter().find(|(field, spec)| spec.is_required() && !fields.contains_key(&***field));
                match (stray, missing) {
                    (Some(stray), _) => format!("has no field '{stray}'"),
                    (_, Some((missing, _))) => format!("needs its field '{missing}'"),
                    _ => {
                        let given = declared.iter().filter_map(|(field, spec)| {
                            Some((field.as_str(), fields.get(field.as_str()).or(spec.default.as_ref())?, spec))
                        });
                        return self.fields(site, name, given.collect());
                    }
                }
            }
            (Type::Any | Type::Record(_), Json::Object(fields)) => {
                let mut given: Vec<_> =
                    fields.iter().map(|(field, value)| (field.as_str(), value, &anything)).collect();
                sort_by_key(&mut given, |(field, ..)| *field);
                return self.fields(site, name, given);
            }
            (wanted, Json::Array(_)) => format!("must be {}, not a list with text in it", wanted.in_words()),
            (wanted, _) => format!("must be {}, not a record", wanted.in_words()),
        };
        self.error(Code::TypeMismatch, site.place(), format!("{name} {cause}"));
        None
    }

    fn items(&mut self, site: Site<'_>, name: &str, items: &[Json], spec: &ParamSpec) -> Option<Term> {
        let read = |(item, number): (&Json, usize)| self.part(site, &format!("{name} item {number}"), item, spec);
        let terms: Vec<Term> = items.iter().zip(1..).filter_map(read).collect();
        (terms.len() == items.len()).then_some(Term::List(terms))
    }

    fn fields(&mut self, site: Site<'_>, name: &str, fields: Vec<(&str, &Json, &ParamSpec)>) -> Option<Term> {
        let read = |&(field, given, spec): &(&str, &Json, &ParamSpec)| {
            Some((field.into(), self.part(site, &format!("{name} field '{}'", shortened(field, 60)), given, spec)?))
        };
        let terms: Vec<(Arc<str>, Term)> = fields.iter().filter_map(read).collect();
        (terms.len() == fields.len()).then_some(Term::Record(terms))
    }

    fn template(&mut self, site: Site<'_>, name: &str, text: &str) -> Option<Term> {
        let error = match parse_template(text, &self.keys) {
            Ok(term) => return Some(term),
            Err(error) => error,
        };
        let keys = template_keys(text, |key| self.keys.get(key).is_some());
        self.unreadable(site, &format!("the text for {name}"), error, keys.into_iter().map(|span| &text[span]));
        None
    }
}
