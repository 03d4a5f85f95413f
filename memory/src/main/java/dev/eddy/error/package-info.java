/// The exceptions that Eddy throws. All are unchecked, and extend [EddyException].
package dev.eddy.error;
