/// Turns syntax into terms: resolves names, checks types and inserts casts.
package dev.eddy.plan.bind;
