package dev.eddy.data;

/// Structs, by field. A field is null wherever its struct is.
public sealed interface StructColumn extends Column, Columns permits NestedViews.Structs {}
