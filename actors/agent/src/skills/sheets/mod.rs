//! What a sheet's cells hold.

pub mod cells;
pub mod new_rows;
pub mod rows;
pub mod sorting;
pub mod summaries;
pub mod table_orders;
