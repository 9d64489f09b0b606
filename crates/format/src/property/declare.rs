//! The macros that declare components and choices.

/// Declares a component. Each field has its help, type and default, and may then have, in this order:
/// `as` a [`Type`](crate::property::Type) of three numbers that one number may stand for, `in` a range, `names` a
/// [`Subject`](crate::property::Subject), and `from` the argument type of its builder method. `short` names a field
/// that a lone text stands for.
#[macro_export]
macro_rules! component {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(short $short:ident)? {
            $(
                $(#[doc = $help:literal])+
                $field:ident: $type:ty = $default:expr
                $(, as $shown:ident)? $(, in $range:expr)? $(, names $subject:ident)? $(, from $argument:ty)?;
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, PartialEq, Debug)]
        #[non_exhaustive]
        $visibility struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            $($crate::component!(@builder $field [$($argument)?] $($help)+);)*
        }

        #[doc(hidden)]
        impl $crate::property::Property for $name {
            fn kind() -> $crate::property::Type {
                use $crate::property::{Field, Property, Type};
                let fields = || vec![$(Field {
                    name: stringify!($field),
                    kind: [$(Type::$shown,)? <$type>::kind()][0].clone(),
                    default: <$type as Property>::to_value(&$default),
                    range: [$(Some($range),)? None][0].clone(),
                    help: concat!($($help),+).trim_ascii(),
                    is_whole: <$type as Property>::IS_WHOLE,
                    names: [$(Some($crate::property::Subject::$subject),)? None][0],
                },)*];
                Type::Component { name: stringify!($name), fields }
            }

            fn read(&mut self, value: &$crate::Value, unknown: &mut Vec<$crate::property::Misfit>) -> $crate::property::Fit {
                use $crate::property::{Misfit, read_field};
                const NAMES: &[&str] = &[$(stringify!($field)),*];
                let fields = match value {
                    $crate::Value::Table(fields) => fields,
                    $($crate::Value::Text(_) => return self.$short.read(value, unknown),)?
                    _ => return Err(Misfit::expected("a table", value, &format!("{{ {} = … }}", NAMES[0]))),
                };
                for (name, value) in fields.iter() {
                    match name {
                        $(stringify!($field) => {
                            $(let value = &*$crate::component!(@widen $shown value);)?
                            read_field(&mut self.$field, name, value, unknown)?
                        })*
                        _ => unknown.push(Misfit::undeclared(name, NAMES)),
                    }
                }
                Ok(())
            }

            fn to_value(&self) -> $crate::Value {
                let default = Self::default();
                let fields = [$((self.$field != default.$field).then(|| (stringify!($field), self.$field.to_value())),)*];
                $crate::Value::Table(fields.into_iter().flatten().collect())
            }

            fn check(&self) -> $crate::property::Fit {
                $(
                    self.$field.check()
                        $(.and_then(|()| $crate::property::check_range(&self.$field, $range)))?
                        .map_err(|misfit| misfit.under(stringify!($field)))?;
                )*
                Ok(())
            }

            fn follow(&mut self, old: &Self, new: &Self) {
                $(self.$field.follow(&old.$field, &new.$field);)*
            }

            fn field(&self, path: &[&str]) -> Option<$crate::Value> {
                match *path.first()? {
                    $(stringify!($field) => $crate::property::get(&self.$field, &path[1..]),)*
                    _ => None,
                }
            }

            fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut $crate::property::AssetVisitor) {
                $(
                    path.push(stringify!($field));
                    self.$field.visit_assets(path, visit);
                    path.pop();
                )*
            }
        }

        #[doc(hidden)]
        impl ::serde::Serialize for $name {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> ::std::result::Result<S::Ok, S::Error> {
                ::serde::Serialize::serialize(&$crate::property::Property::to_value(self), serializer)
            }
        }

        #[doc(hidden)]
        impl<'de> ::serde::Deserialize<'de> for $name {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> ::std::result::Result<Self, D::Error> {
                let value = <$crate::Value as ::serde::Deserialize>::deserialize(deserializer)?;
                $crate::property::parse(&value, &mut Vec::new())
                    .map_err(|misfit| ::serde::de::Error::custom($crate::Problem::from(misfit).cause()))
            }
        }
    };
    (@widen $shown:ident $value:ident) => {
        $crate::property::widen($value)
    };
    (@builder $field:ident [] $($help:literal)+) => {};
    (@builder $field:ident [$argument:ty] $($help:literal)+) => {
        $(#[doc = $help])+
        #[must_use]
        pub fn $field(mut self, $field: $argument) -> Self {
            self.$field = $field.into();
            self
        }
    };
}

/// Declares an enum that files and scripts write as one of a few words. The first is the default.
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident { $($(#[doc = $help:literal])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, ::serde::Serialize, ::serde::Deserialize)]
        #[non_exhaustive]
        $visibility enum $name {
            $($(#[doc = $help])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word that files use.
            pub fn as_str(self) -> &'static str {
                [$($word),+][self as usize]
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        #[doc(hidden)]
        impl $crate::property::Property for $name {
            fn kind() -> $crate::property::Type {
                $crate::property::Type::Choice(&[$($word),+])
            }

            fn read(&mut self, value: &$crate::Value, _: &mut Vec<$crate::property::Misfit>) -> $crate::property::Fit {
                *self = Self::ALL[$crate::property::choose(value, &[$($word),+])?];
                Ok(())
            }

            fn to_value(&self) -> $crate::Value {
                self.as_str().into()
            }
        }
    };
}
