/// What every module's tests may use. It needs nothing of Eddy.
package dev.eddy.testkit;
