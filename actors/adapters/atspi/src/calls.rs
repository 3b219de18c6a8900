//! AT-SPI's methods, with their types. A call that fails gives nothing: elements vanish at any time.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;

use ploy_runtime::screen::{Point, Rect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::{DynamicType, Message, ObjectPath, Type, as_variant};

use super::roles::{AtspiRole, States};
use super::wire::Calls;

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const APPLICATION: &str = "org.a11y.atspi.Application";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const EDITABLE_TEXT: &str = "org.a11y.atspi.EditableText";
pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub const SELECTION: &str = "org.a11y.atspi.Selection";
pub const VALUE: &str = "org.a11y.atspi.Value";
pub const TABLE: &str = "org.a11y.atspi.Table";
pub const TEXT: &str = "org.a11y.atspi.Text";

/// A relation, by its number in AT-SPI's `AtspiRelationType`.
#[derive(Clone, Copy)]
pub enum Relation {
    LabelledBy = 2,
    FlowsTo = 10,
    FlowsFrom = 11,
}

/// An object on a bus.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Object {
    pub owner: Arc<str>,
    pub path: Arc<str>,
}

type Reference<'a> = (&'a str, ObjectPath<'a>);

impl Object {
    pub fn new(owner: &str, path: &str) -> Self {
        Self { owner: owner.into(), path: path.into() }
    }

    /// A number that no other object has.
    pub fn id(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self)
    }

    /// An app's own node, whose children are its windows.
    pub fn root(owner: &str) -> Self {
        Self::new(owner, "/org/a11y/atspi/accessible/root")
    }

    /// The object that a reply from this one refers to, unless that is AT-SPI's null.
    fn referred(&self, (owner, path): &Reference<'_>) -> Option<Self> {
        let owner =
            if owner.is_empty() || **owner == *self.owner { self.owner.clone() } else { (*owner).into() };
        (!path.as_str().ends_with("/null")).then(|| Self { owner, path: path.as_str().into() })
    }

    pub fn message(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<Message> {
        Message::method_call(&*self.path, method)
            .destination(&*self.owner)
            .interface(interface)
            .build(arguments)
            .ok()
    }
}

/// What an app's cache says of one node.
pub struct Cached {
    pub parent: Option<Object>,
    pub index: i32,
    pub child_count: i32,
    pub name: String,
    pub description: String,
    pub role: AtspiRole,
    pub states: States,
}

/// What positions are relative to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Screen = 0,
    Window = 1,
}

impl Calls<'_> {
    async fn reply(
        &self,
        to: &Object,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<Message> {
        self.ask(&to.owner, to.message(interface, method, arguments)?).await
    }

    pub async fn call<T: DeserializeOwned + Type>(
        &self,
        to: &Object,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        self.reply(to, interface, method, arguments).await?.body().deserialize().ok()
    }

    pub async fn property<T: DeserializeOwned + Type>(
        &self,
        of: &Object,
        interface: &str,
        name: &str,
    ) -> Option<T> {
        let body = self.reply(of, PROPERTIES, "Get", &(interface, name)).await?.body();
        body.deserialize::<as_variant::Deserialize<'_, T>>().ok().map(|value| value.0)
    }

    async fn object(
        &self,
        of: &Object,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<Object> {
        of.referred(&self.reply(of, interface, method, arguments).await?.body().deserialize().ok()?)
    }

    pub async fn role(&self, of: &Object) -> Option<AtspiRole> {
        self.call(of, ACCESSIBLE, "GetRole", &()).await.map(AtspiRole)
    }

    pub async fn states(&self, of: &Object) -> Option<States> {
        self.call::<Vec<u32>>(of, ACCESSIBLE, "GetState", &()).await.map(|words| States::from_words(&words))
    }

    pub async fn name(&self, of: &Object) -> String {
        self.property(of, ACCESSIBLE, "Name").await.unwrap_or_default()
    }

    pub async fn description(&self, of: &Object) -> String {
        self.property(of, ACCESSIBLE, "Description").await.unwrap_or_default()
    }

    pub async fn attributes(&self, of: &Object) -> HashMap<String, String> {
        self.call(of, ACCESSIBLE, "GetAttributes", &()).await.unwrap_or_default()
    }

    /// The id that an app's code gave it.
    pub async fn identifier(&self, of: &Object) -> String {
        self.property(of, ACCESSIBLE, "AccessibleId").await.unwrap_or_default()
    }

    pub async fn image_description(&self, of: &Object) -> String {
        self.property(of, "org.a11y.atspi.Image", "ImageDescription").await.unwrap_or_default()
    }

    /// Firefox has a name of its own for it.
    pub async fn document_address(&self, of: &Object) -> String {
        let mut attributes: HashMap<String, String> =
            self.call(of, "org.a11y.atspi.Document", "GetAttributes", &()).await.unwrap_or_default();
        ["URI", "DocURL"].into_iter().find_map(|name| attributes.remove(name)).unwrap_or_default()
    }

    /// What holds for all of its text, such as its language.
    pub async fn text_attribute(&self, of: &Object, name: &str) -> Option<String> {
        self.call::<HashMap<String, String>>(of, TEXT, "GetDefaultAttributes", &()).await?.remove(name)
    }

    pub async fn child_count(&self, of: &Object) -> i32 {
        self.property(of, ACCESSIBLE, "ChildCount").await.unwrap_or_default()
    }

    /// Count them first: asking a spreadsheet for its two billion children hangs it.
    pub async fn children(&self, of: &Object) -> Vec<Object> {
        self.try_children(of).await.unwrap_or_default()
    }

    pub async fn try_children(&self, of: &Object) -> Option<Vec<Object>> {
        let body = self.reply(of, ACCESSIBLE, "GetChildren", &()).await?.body();
        let children: Vec<Reference<'_>> = body.deserialize().ok()?;
        Some(children.iter().filter_map(|child| of.referred(child)).collect())
    }

    pub async fn child(&self, of: &Object, index: i32) -> Option<Object> {
        self.object(of, ACCESSIBLE, "GetChildAtIndex", &index).await
    }

    pub async fn parent(&self, of: &Object) -> Option<Object> {
        let body = self.reply(of, PROPERTIES, "Get", &(ACCESSIBLE, "Parent")).await?.body();
        of.referred(&body.deserialize::<as_variant::Deserialize<'_, Reference<'_>>>().ok()?.0)
    }

    pub async fn index_in_parent(&self, of: &Object) -> Option<i32> {
        self.call(of, ACCESSIBLE, "GetIndexInParent", &()).await.filter(|&index| index >= 0)
    }

    pub async fn related(&self, of: &Object, by: Relation) -> Option<Object> {
        let body = self.reply(of, ACCESSIBLE, "GetRelationSet", &()).await?.body();
        let relations: Vec<(u32, Vec<Reference<'_>>)> = body.deserialize().ok()?;
        of.referred(relations.iter().find(|(relation, _)| *relation == by as u32)?.1.first()?)
    }

    pub async fn extents(&self, of: &Object, origin: Origin) -> Option<Rect> {
        let (x, y, width, height) = self.call(of, COMPONENT, "GetExtents", &(origin as u32)).await?;
        Some(Rect { x, y, width, height })
    }

    pub async fn child_at_point(&self, of: &Object, point: Point, origin: Origin) -> Option<Object> {
        self.object(of, COMPONENT, "GetAccessibleAtPoint", &(point.x, point.y, origin as u32)).await
    }

    pub async fn character_count(&self, of: &Object) -> Option<i32> {
        self.property(of, TEXT, "CharacterCount").await
    }

    pub async fn caret(&self, of: &Object) -> Option<i32> {
        self.property(of, TEXT, "CaretOffset").await
    }

    /// An `end` of -1 is the end of the text.
    pub async fn text(&self, of: &Object, start: i32, end: i32) -> Option<String> {
        self.call(of, TEXT, "GetText", &(start, end)).await
    }

    /// The first character as it is drawn, which in GTK 4 may not be the text's.
    pub async fn first_drawn(&self, of: &Object) -> Option<String> {
        const CHARACTER: u32 = 0;
        let drawn: (String, i32, i32) = self.call(of, TEXT, "GetStringAtOffset", &(0, CHARACTER)).await?;
        Some(drawn.0)
    }

    /// The offsets of the selected text, if there is any.
    pub async fn selection(&self, of: &Object) -> Option<Range<i32>> {
        let (one, other): (i32, i32) = self.call(of, TEXT, "GetSelection", &0).await?;
        Some(one.min(other)..one.max(other)).filter(|range| range.start >= 0 && !range.is_empty())
    }

    pub async fn place_caret(&self, of: &Object, at: i32) -> Option<bool> {
        self.call(of, TEXT, "SetCaretOffset", &at).await
    }

    pub async fn add_selection(&self, of: &Object, offsets: Range<i32>) -> Option<bool> {
        self.call(of, TEXT, "AddSelection", &(offsets.start, offsets.end)).await
    }

    /// Toolkits differ in what `length` counts.
    pub async fn insert_text(&self, into: &Object, at: i32, text: &str, length: i32) -> Option<bool> {
        self.call(into, EDITABLE_TEXT, "InsertText", &(at, text, length)).await
    }

    pub async fn character_extents(&self, of: &Object, at: i32) -> Option<Rect> {
        let (x, y, width, height) =
            self.call(of, TEXT, "GetCharacterExtents", &(at, Origin::Window as u32)).await?;
        Some(Rect { x, y, width, height })
    }

    /// `name` is `CurrentValue`, `MinimumValue` or `MaximumValue`.
    pub async fn number(&self, of: &Object, name: &str) -> Option<f64> {
        self.property(of, VALUE, name).await
    }

    pub async fn uri(&self, link: &Object) -> Option<String> {
        self.call(link, "org.a11y.atspi.Hyperlink", "GetURI", &0).await
    }

    pub async fn selected_child(&self, of: &Object) -> Option<Object> {
        self.object(of, SELECTION, "GetSelectedChild", &0).await
    }

    pub async fn selected_count(&self, of: &Object) -> Option<i32> {
        self.property(of, SELECTION, "NSelectedChildren").await
    }

    /// The untranslated name of its first action.
    pub async fn action_name(&self, of: &Object) -> String {
        self.call(of, ACTION, "GetName", &0).await.unwrap_or_default()
    }

    pub async fn key_binding(&self, of: &Object) -> String {
        self.call(of, ACTION, "GetKeyBinding", &0).await.unwrap_or_default()
    }

    /// Its rows and columns.
    pub async fn table_size(&self, table: &Object) -> Option<(i32, i32)> {
        let (rows, columns) =
            tokio::join!(self.property(table, TABLE, "NRows"), self.property(table, TABLE, "NColumns"));
        rows.zip(columns)
    }

    pub async fn cell(&self, table: &Object, row: i32, column: i32) -> Option<Object> {
        self.object(table, TABLE, "GetAccessibleAt", &(row, column)).await
    }

    pub async fn column_header(&self, table: &Object, column: i32) -> Option<Object> {
        self.object(table, TABLE, "GetColumnHeader", &column).await
    }

    pub async fn row_at_index(&self, table: &Object, index: i32) -> Option<i32> {
        self.call(table, TABLE, "GetRowAtIndex", &index).await
    }

    /// Every node that an app has described so far, as it is now.
    pub async fn cache(&self, owner: &str) -> Option<HashMap<Object, Cached>> {
        type Item<'a> = (
            Reference<'a>,
            Reference<'a>,
            Reference<'a>,
            i32,
            i32,
            Vec<&'a str>,
            String,
            u32,
            String,
            Vec<u32>,
        );
        let cache = Object::new(owner, "/org/a11y/atspi/cache");
        let body = self.reply(&cache, "org.a11y.atspi.Cache", "GetItems", &()).await?.body();
        let items: Vec<Item<'_>> = body.deserialize().ok()?;
        let entries = items.into_iter().filter_map(
            |(node, _, parent, index, child_count, _, name, role, description, states)| {
                let (parent, role, states) =
                    (cache.referred(&parent), AtspiRole(role), States::from_words(&states));
                Some((
                    cache.referred(&node)?,
                    Cached { parent, index, child_count, name, description, role, states },
                ))
            },
        );
        Some(entries.collect())
    }
}
