/// The API's data model: types, schemas, and the batches and columns that a cursor gives. Each type
/// is sealed, and implemented in an internal package.
package dev.eddy.data;
