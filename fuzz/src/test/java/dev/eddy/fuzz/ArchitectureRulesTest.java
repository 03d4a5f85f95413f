package dev.eddy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each rule of [Architecture] fails on classes that are planted to break it.
class ArchitectureRulesTest {
  private static final String SEALED = "public sealed interface Api permits impl.Impl {}";

  @TempDir Path folder;
  private final List<String> sources = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.A field;",
        "a.A[][] array;",
        "java.util.List<a.A> generic;",
        "<T extends a.A> void bounded() {}",
        "void thrown() throws a.A {}",
        "Object call() { return new a.A(); }",
        "Object lambda = (Runnable) () -> new a.A();",
        "int inlined() { return a.A.CONSTANT; }",
        "@a.A.Mark int annotated;",
        "static class Nested { a.A.Mark mark; }"
      })
  void findsACycleThroughAnyKindOfUse(String use) throws IOException {
    module("m", "");
    type(
        "m",
        "a.A",
        "public class A extends Exception { public static final int CONSTANT = 1; public @interface Mark {} b.B b; }");
    type("m", "b.B", "public class B { " + use + " }");
    assertThat(compile().packageCycles()).containsExactly("a, b:\n  a.A uses b.B\n  b.B uses a.A");
  }

  @Test
  void findsALongCycleThatNoClassesFormAndLeavesOutItsNeighbours() throws IOException {
    module("m", "");
    type("m", "above.Above", "class Above { a.First first; below.Below below; }");
    type("m", "a.First", "public class First { b.B b; }");
    type("m", "b.B", "public class B { b.c.C c; below.Below below; }");
    type("m", "b.c.C", "public class C { a.Last last; }");
    type("m", "a.Last", "public class Last {}");
    type("m", "below.Below", "public class Below {}");
    assertThat(compile().packageCycles())
        .singleElement()
        .asString()
        .startsWith("a, b, b.c:")
        .doesNotContain("bove", "elow");
  }

  @Test
  void aSealedApiTypeMayUseItsImplementation() throws IOException {
    implementation("exports api;");
    type("m", "api.Api", SEALED.replace("{}", "{ static Api of() { return new impl.Impl(); } }"));
    assertThat(compile().packageCycles()).isEmpty();
  }

  @Test
  void itsNeighbourMayNot() throws IOException {
    implementation("exports api;");
    type("m", "api.Api", SEALED);
    type("m", "api.Neighbour", "public class Neighbour { impl.Impl impl; }");
    assertThat(compile().packageCycles())
        .singleElement()
        .asString()
        .contains("api.Neighbour uses impl.Impl");
  }

  @Test
  void itMayNotUseAThirdPackage() throws IOException {
    implementation("exports api;");
    type("m", "api.Api", SEALED.replace("{}", "{ third.Third THIRD = null; }"));
    type("m", "third.Third", "public class Third { api.Api api; }");
    assertThat(compile().packageCycles()).singleElement().asString().startsWith("api, third:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "exports api to java.sql;"})
  void aSealedTypeThatIsNotApiHasNoExemption(String exports) throws IOException {
    implementation(exports);
    type("m", "api.Api", SEALED);
    assertThat(compile().packageCycles())
        .singleElement()
        .asString()
        .contains("api.Api uses impl.Impl");
  }

  @Test
  void findsAUseOfAHigherModule() throws IOException {
    module("one", "requires two;");
    module("two", "exports b;");
    type("one", "a.A", "class A { b.B b; }");
    type("two", "b.B", "public class B {}");
    Architecture planted = compile();
    assertThat(planted.upwardUses(List.of("two", "one"))).isEmpty();
    assertThat(planted.upwardUses(List.of("two"))).isEmpty();
    assertThat(planted.upwardUses(List.of("one", "two"))).containsExactly("a.A uses b.B");
    assertThat(planted.upwardUses(List.of("one"))).containsExactly("a.A uses b.B");
  }

  @Test
  void findsAPackageWithoutInfo() throws IOException {
    module("m", "");
    type("m", "a.A", "class A {}");
    type("m", "a.package-info", "");
    type("m", "a.b.B", "class B {}");
    assertThat(compile().packagesWithoutInfo()).containsExactly("a.b");
  }

  @Test
  void findsTypesThatAreNotApi() throws IOException {
    module("m", "exports api;");
    type("m", "api.Api", "public class Api { private static class Detail {} } class Stowaway {}");
    type("m", "api.Hidden", "class Hidden {}");
    type("m", "api.inner.Inner", "public class Inner {}");
    Architecture planted = compile();
    assertThat(planted.typesThatAreNotApi("api")).containsExactly("api.Hidden", "api.Stowaway");
    assertThat(planted.typesThatAreNotApi("api.inner")).containsExactly("api.inner.Inner");
  }

  private void implementation(String exports) throws IOException {
    module("m", exports);
    type("m", "impl.Impl", "public final class Impl implements api.Api {}");
  }

  private void module(String name, String directives) throws IOException {
    write(name + "/module-info", "module " + name + " { " + directives + " }");
  }

  private void type(String module, String name, String text) throws IOException {
    String packageName = name.substring(0, name.lastIndexOf('.'));
    write(module + "/" + name.replace('.', '/'), "package " + packageName + "; " + text);
  }

  private void write(String path, String text) throws IOException {
    Path file = folder.resolve("src/" + path + ".java");
    Files.createDirectories(file.getParent());
    sources.add(Files.writeString(file, text).toString());
  }

  private Architecture compile() {
    Path classes = folder.resolve("classes");
    List<String> arguments = new ArrayList<>(sources);
    // Maven too writes a class for every package-info.
    arguments.addAll(List.of("-Xpkginfo:always", "-proc:none", "-d", classes.toString()));
    arguments.add("--module-source-path=" + folder.resolve("src"));
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(status).as("%s", messages).isZero();
    return new Architecture(List.copyOf(ModuleFinder.of(classes).findAll()));
  }
}
