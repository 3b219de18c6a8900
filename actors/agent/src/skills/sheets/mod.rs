//! What a sheet's cells hold.

pub mod cells;
pub mod doubts;
pub mod new_columns;
pub mod new_rows;
pub mod questions;
pub mod rows;
pub mod sorting;
pub mod summaries;
pub mod table_orders;
