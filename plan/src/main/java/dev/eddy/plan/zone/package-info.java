/// Proves from statistics that all the rows of a zone pass a test, or that none does.
package dev.eddy.plan.zone;
