//! The durable record of every task.
