//! A deserializer that makes up values of any stored type.

use std::collections::BTreeMap;

use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

/// Values in which every variant of every enum comes up, and every option holds something.
pub fn every_kind<T: DeserializeOwned>() -> Vec<T> {
    let (mut generator, mut values) = (Generator::default(), Vec::new());
    while values.is_empty() || generator.turns.iter().any(|(variants, &turn)| turn < variants.len()) {
        let seen = generator.variants_seen();
        let value = T::deserialize(&mut generator).unwrap();
        values.extend(Some(value).filter(|_| generator.variants_seen() > seen));
    }
    values
}

#[derive(Default)]
struct Generator {
    /// How often each enum has come up, by its variants. Each time it takes the next one.
    turns: BTreeMap<&'static [&'static str], usize>,
    count: usize,
}

impl Generator {
    fn variants_seen(&self) -> usize {
        self.turns.iter().map(|(variants, &turn)| turn.min(variants.len())).sum()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.count += 1;
        choices[self.count % choices.len()]
    }
}

macro_rules! scalars {
    ($($deserialize:ident $visit:ident $choices:expr;)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.pick(&$choices))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Generator {
    type Error = Error;

    scalars! {
        deserialize_bool visit_bool [true, false];
        deserialize_u8 visit_u8 [0, 1, u8::MAX];
        deserialize_u16 visit_u16 [0, 1, u16::MAX];
        deserialize_u32 visit_u32 [0, 1, u32::MAX];
        deserialize_u64 visit_u64 [0, 1, u64::MAX];
        deserialize_i32 visit_i32 [0, i32::MIN, i32::MAX];
        deserialize_i64 visit_i64 [0, i64::MIN, i64::MAX];
        deserialize_f64 visit_f64 [0.0, -1.5, 1e300];
        deserialize_char visit_char ['a', 'ç', '\n'];
        deserialize_string visit_str ["", "Send", "não\r\n🙂", "https://example.com/", "{}"];
    }
    serde::forward_to_deserialize_any!(i8 i16 f32 str bytes byte_buf unit unit_struct identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        Err(de::Error::custom(format!("can't make up {}", &visitor as &dyn de::Expected)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(1, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Parts { generator: self, left: 1 })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Parts { generator: self, left: count })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let turn = self.turns.entry(variants).or_default();
        let name = variants[*turn % variants.len()];
        *turn += 1;
        visitor.visit_enum(Variant { generator: self, name })
    }
}

struct Parts<'a> {
    generator: &'a mut Generator,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.generator).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(&mut *self.generator)
    }
}

struct Variant<'a> {
    generator: &'a mut Generator,
    name: &'static str,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Error> {
        Ok((seed.deserialize(IntoDeserializer::<Error>::into_deserializer(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self.generator)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Parts { generator: self.generator, left: count })
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.tuple_variant(fields.len(), visitor)
    }
}
