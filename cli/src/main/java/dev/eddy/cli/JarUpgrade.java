package dev.eddy.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/// Run by the launcher before it makes an AOT cache: copies a jar, giving picocli's classes a newer
/// format.
///
/// They are compiled for Java 5, without stack maps, and the JVM's AOT cache leaves such classes
/// out. Loading them would be the largest part of a small query.
final class JarUpgrade {
  private JarUpgrade() {}

  /// @param args the jar, which must be on the class path, and the copy to make. If libraries
  ///   follow, the copy starts the command line with them on its class path
  public static void main(String[] args) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(Path.of(args[0])));
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
      out.setLevel(1);
      List<String> libraries = List.of(args).subList(2, args.length);
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        String name = entry.getName();
        byte[] bytes = in.readAllBytes();
        out.putNextEntry(new ZipEntry(name));
        if (name.equals(JarFile.MANIFEST_NAME) && !libraries.isEmpty()) {
          manifest(libraries).write(out);
        } else {
          out.write(
              name.startsWith("picocli/") && name.endsWith(".class") ? upgrade(bytes) : bytes);
        }
      }
    }
  }

  /// As a JVM flag, the opening that Arrow needs would cost the AOT cache its linked classes.
  ///
  /// @param libraries relative to the jar
  private static Manifest manifest(List<String> libraries) {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    main.put(Attributes.Name.CLASS_PATH, String.join(" ", libraries));
    main.putValue("Add-Opens", "java.base/java.nio");
    return manifest;
  }

  private static byte[] upgrade(byte[] bytes) {
    ClassModel model = ClassFile.of().parse(bytes);
    if (model.majorVersion() >= ClassFile.JAVA_7_VERSION) {
      return bytes;
    }
    ClassTransform newVersion =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0)
                    : element);
    // Writing the code afresh is what computes its stack maps.
    ClassTransform newCode = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL);
    return ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS)
        .transformClass(model, newVersion.andThen(newCode));
  }
}
