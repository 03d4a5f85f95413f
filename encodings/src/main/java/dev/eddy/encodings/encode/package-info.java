/// What the encoders share: the tree that they build, its serializer, samples of their input, and
/// the interfaces through which they have their children compressed.
package dev.eddy.encodings.encode;
