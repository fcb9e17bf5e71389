//! Tests that hold the manual's reference pages and JSON Schemas to the code.

#![cfg(test)]

mod node_reference;
mod pages;
mod schemas;
mod validator;
