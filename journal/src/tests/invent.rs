//! A deserializer that makes up values of any stored type, and notes the layout that it was asked for.

use std::collections::BTreeMap;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

pub struct Inventor {
    random: TestRng,
    /// A line for each struct and each variant. A variant that has not come up yet has none.
    pub layout: BTreeMap<(&'static str, usize), Option<String>>,
    /// The type of the value that was made last.
    made: String,
}

impl Inventor {
    pub fn new() -> Self {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
        Self { random, layout: BTreeMap::new(), made: String::new() }
    }

    pub fn invent<T: DeserializeOwned>(&mut self) -> T {
        T::deserialize(self).unwrap()
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    /// Makes `count` values for the visitor, and gives their types.
    fn parts<'de, V: Visitor<'de>>(
        &mut self,
        count: usize,
        visitor: V,
    ) -> Result<(V::Value, Vec<String>), Error> {
        let mut parts = Parts { inventor: self, left: count, types: Vec::new() };
        Ok((visitor.visit_seq(&mut parts)?, parts.types))
    }

    fn fields<'de, V: Visitor<'de>>(&mut self, names: &[&str], visitor: V) -> Result<V::Value, Error> {
        let (value, types) = self.parts(names.len(), visitor)?;
        let fields: Vec<_> = names.iter().zip(types).map(|(name, kind)| format!("{name}: {kind}")).collect();
        self.made = format!(" {{ {} }}", fields.join(", "));
        Ok(value)
    }
}

macro_rules! numbers {
    ($($deserialize:ident $visit:ident $kind:ty),*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.made = stringify!($kind).into();
            visitor.$visit([0, 1, 2, 3, <$kind>::MIN, <$kind>::MAX][self.below(6)])
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Inventor {
    type Error = Error;

    numbers!(deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32);
    numbers!(deserialize_u64 visit_u64 u64, deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64);
    serde::forward_to_deserialize_any!(i8 i16 f32 f64 str bytes byte_buf unit unit_struct map identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        Err(de::Error::custom(format!("can't invent {}", &visitor as &dyn de::Expected)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.made = "bool".into();
        visitor.visit_bool(self.below(2) == 0)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.made = "char".into();
        visitor.visit_char(['a', 'ç', '\n'][self.below(3)])
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.made = "String".into();
        visitor.visit_str(["", "Send", "não\r\n🙂", "https://example.com/", "{}"][self.below(5)])
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let value = visitor.visit_some(&mut *self);
        self.made = format!("Option<{}>", self.made);
        value
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let count = 1 + self.below(2);
        let (value, types) = self.parts(count, visitor)?;
        self.made = format!("Vec<{}>", types[0]);
        Ok(value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        let (value, types) = self.parts(count, visitor)?;
        self.made = format!("({})", types.join(", "));
        Ok(value)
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
        name: &'static str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let value = self.fields(fields, visitor)?;
        let fields = std::mem::replace(&mut self.made, name.into());
        self.layout
            .insert((name, crc32fast::hash(fields.as_bytes()) as usize), Some(format!("{name}{fields}")));
        Ok(value)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        // Two types may share a name, so the first variant tells them apart.
        let first = crc32fast::hash(variants[0].as_bytes()) as usize;
        (0..variants.len()).for_each(|index| _ = self.layout.entry((name, first + index)).or_default());
        let index = self.below(variants.len());
        let value = visitor.visit_enum(Variant { inventor: self, index })?;
        let parts = std::mem::replace(&mut self.made, name.into());
        self.layout
            .insert((name, first + index), Some(format!("{name}[{index}] {}{parts}", variants[index])));
        Ok(value)
    }
}

struct Parts<'a> {
    inventor: &'a mut Inventor,
    left: usize,
    types: Vec<String>,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        let value = seed.deserialize(&mut *self.inventor)?;
        self.types.push(self.inventor.made.clone());
        Ok(Some(value))
    }
}

struct Variant<'a> {
    inventor: &'a mut Inventor,
    index: usize,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Error> {
        Ok((seed.deserialize(IntoDeserializer::<Error>::into_deserializer(self.index as u64))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.inventor.made.clear();
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        let value = seed.deserialize(&mut *self.inventor);
        self.inventor.made = format!("({})", self.inventor.made);
        value
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self.inventor, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.inventor.fields(fields, visitor)
    }
}
