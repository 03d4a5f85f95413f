package dev.eddy.fuzz;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/// Describes all that outside code can name: packages exported to everyone, their public types, and
/// those types' public and protected members.
final class ExportListing {
  private ExportListing() {}

  /// Lists Eddy's modules, as compiled on the class path.
  static String ofModules() throws IOException, ClassNotFoundException {
    StringBuilder listing = new StringBuilder();
    for (ModuleReference module : eddyModules()) {
      listing.append("module ").append(module.descriptor().name()).append('\n');
      for (String packageName : exportedToAll(module.descriptor())) {
        listing.append("  package ").append(packageName).append('\n');
        for (Class<?> type : visibleTypes(module, packageName)) {
          listing.append(ofType(type).indent(4));
        }
      }
    }
    return listing.toString();
  }

  static String ofType(Class<?> type) {
    Set<String> members = new TreeSet<>();
    Stream.of(
            type.getDeclaredConstructors(),
            type.getDeclaredFields(),
            type.getDeclaredMethods(),
            // What is inherited from a hidden supertype is reachable too.
            type.getFields(),
            type.getMethods())
        .<Member>flatMap(Arrays::stream)
        .filter(member -> isVisible(member.getModifiers()) && !isBridgeToAnOverride(member))
        .filter(member -> belongsUnder(type, member.getDeclaringClass()))
        .forEach(member -> members.add("  " + describe(member) + "\n"));
    String text = header(type) + "\n" + String.join("", members);
    return text.replace("java.lang.foreign.", "")
        .replaceAll("java\\.lang\\.(?=[A-Z@])", "")
        .replace("@org.jspecify.annotations.Nullable()", "@Nullable");
  }

  /// The modules that an application may depend on.
  static List<ModuleReference> eddyModules() {
    return modulesWithTheCommandLine().stream()
        .filter(module -> !module.descriptor().name().equals("dev.eddy.cli"))
        .toList();
  }

  static List<ModuleReference> modulesWithTheCommandLine() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(entry ->
            Files.exists(entry.resolve("module-info.class"))
                || entry.getFileName().toString().matches("eddy.*\\.jar"))
        .flatMap(entry -> ModuleFinder.of(entry).findAll().stream())
        .sorted(comparing(module -> module.descriptor().name()))
        .toList();
  }

  static List<String> exportedToAll(ModuleDescriptor module) {
    return module.exports().stream()
        .filter(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .sorted()
        .toList();
  }

  private static List<Class<?>> visibleTypes(ModuleReference module, String packageName)
      throws IOException, ClassNotFoundException {
    String pattern = packageName.replace('.', '/') + "/[^/-]+\\.class";
    List<Class<?>> types = new ArrayList<>();
    try (ModuleReader reader = module.open();
        Stream<String> files = reader.list()) {
      for (String file : files.filter(name -> name.matches(pattern)).toList()) {
        String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
        Class<?> type = Class.forName(name, false, ExportListing.class.getClassLoader());
        if (isVisible(type)) {
          types.add(type);
        }
      }
    }
    types.sort(comparing(Class::getName));
    return types;
  }

  private static boolean isVisible(Class<?> type) {
    return type == null || (isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  /// Leaves out what a type inherits from the JDK, or from a neighbour that is listed itself.
  private static boolean belongsUnder(Class<?> type, Class<?> declarer) {
    boolean listed = isVisible(declarer) && declarer.getPackageName().equals(type.getPackageName());
    return declarer == type || (declarer.getName().startsWith("dev.eddy.") && !listed);
  }

  /// The compiler also makes bridges to the public methods of a hidden superclass. Those count.
  private static boolean isBridgeToAnOverride(Member member) {
    return member.isSynthetic()
        && Stream.of(member.getDeclaringClass().getDeclaredMethods())
            .anyMatch(other -> !other.isSynthetic() && other.getName().equals(member.getName()));
  }

  private static String header(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    boolean hasParent =
        parent != null && parent != Object.class && !type.isEnum() && !type.isRecord();
    return type.toGenericString()
        + (hasParent ? " extends " + type.getAnnotatedSuperclass() : "")
        + clause(type.isInterface() ? " extends " : " implements ", type.getAnnotatedInterfaces());
  }

  /// The name comes first, so that overloads sort together.
  private static String describe(Member member) {
    int kept = Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;
    String modifiers = Modifier.toString(member.getModifiers() & kept);
    String suffix = modifiers.isEmpty() ? "" : " [" + modifiers + "]";
    if (member instanceof Field field) {
      return field.getName() + ": " + field.getAnnotatedType() + suffix;
    }
    Executable executable = (Executable) member;
    String parameters = clause("", executable.getAnnotatedParameterTypes());
    return (executable instanceof Method ? executable.getName() : "new")
        + typeParameters(executable)
        + "("
        + (executable.isVarArgs() ? parameters.replaceAll("\\[]$", "...") : parameters)
        + ")"
        + (executable instanceof Method method ? ": " + method.getAnnotatedReturnType() : "")
        + clause(" throws ", executable.getAnnotatedExceptionTypes())
        + suffix;
  }

  private static String typeParameters(Executable executable) {
    TypeVariable<?>[] variables = executable.getTypeParameters();
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(variable -> variable + clause(" extends ", variable.getAnnotatedBounds()))
            .collect(joining(", ", "<", ">"));
  }

  private static String clause(String keyword, AnnotatedType[] types) {
    return types.length == 0
        ? ""
        : Stream.of(types).map(Object::toString).collect(joining(", ", keyword, ""));
  }
}
