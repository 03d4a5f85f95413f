/// The cases of the conformance corpus.
package dev.eddy.testkit.corpus;
