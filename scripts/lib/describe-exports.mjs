// Describes a package's types as a user meets them. Only a name that can be imported is printed.
// Any other type is spelt out where it is used, so that renaming or splitting it changes nothing
// here, and changing its shape does.
import path from 'node:path';
import ts from 'typescript';
import { root } from './project.mjs';

const { ModifierFlags, ObjectFlags, SymbolFlags, TypeFlags, TypeFormatFlags } = ts;

/** @param {ts.Node} node @returns {boolean} */
const isOurs = (node) => !node.getSourceFile().fileName.includes('/node_modules/');

/** @param {string[]} members @returns {string} On one line, if that is short. */
function braces(members) {
  const line = `{ ${members.join('; ')} }`;
  if (members.length === 0) return '{}';
  if (line.length <= 60 && !line.includes('\n')) return line;
  return `{\n${members.map((member) => `${member};`.replace(/^/gm, '  ')).join('\n')}\n}`;
}

/** @param {string} text @returns {string} Fit to stand beside `|`, `&` or `[]`. */
const grouped = (text) => (/^(new )?[(<]/.test(text) ? `(${text})` : text);

/** @param {string[]} texts @returns {string} A union, with a line for each member if it is long. */
function either(texts) {
  const line = texts.join(' | ');
  if (texts.length === 1 || line.length <= 60 || texts.includes('null')) return line;
  return texts.map((text) => `\n| ${text}`.replaceAll('\n', '\n  ')).join('');
}

/** @param {ts.Symbol} member @returns {(ts.Node | string)[]} A mapped member has no declaration. */
const originsOf = (member) => member.declarations ?? [member.name];

class TypePrinter {
  /** The types that are being spelt out, outermost first. @type {ts.Type[]} */
  #open = [];
  /** Exported aliases by their type, since the compiler forgets some. @type {Map<ts.Type, string>} */
  #aliases = new Map();

  /** @param {ts.TypeChecker} checker @param {Map<ts.Symbol, string>} names What is exported. */
  constructor(checker, names) {
    this.checker = checker;
    this.names = names;
    for (const [symbol, name] of names) {
      if (!(symbol.flags & SymbolFlags.TypeAlias)) continue;
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const isGeneric = symbol.declarations?.some(
        (node) => ts.isTypeAliasDeclaration(node) && node.typeParameters,
      );
      const hasOwnName = names.has(type.aliasSymbol ?? type.symbol) && type.aliasSymbol !== symbol;
      if (type.flags & TypeFlags.StructuredType && !isGeneric && !hasOwnName) {
        this.#aliases.set(type, name);
      }
    }
  }

  /** @param {ts.Symbol} symbol @param {string} name @returns {string[]} */
  declarations(symbol, name) {
    const { checker } = this;
    const lines = [];
    if (symbol.flags & SymbolFlags.Type) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const node = /** @type {ts.DeclarationWithTypeParameterChildren} */ (
        symbol.declarations?.find((node) => !ts.isVariableDeclaration(node))
      );
      const parameters = ts.getEffectiveTypeParameterDeclarations(node);
      const head = name + this.#generics(parameters.map((p) => checker.getTypeAtLocation(p)));
      const body = ts.isTypeAliasDeclaration(node) ? this.#derived(node.type) : undefined;
      lines.push(`type ${head} = ${body ?? this.#spell(type)}`);
    }
    if (symbol.flags & SymbolFlags.Value) {
      const type = checker.getTypeOfSymbol(symbol);
      lines.push(`const ${name}: ${type.symbol === symbol ? this.#spell(type) : this.print(type)}`);
    }
    return lines;
  }

  /**
   * An alias as it is written, if it only adds to or maps another type. Spelt out, `AgentEvent & Cursor`
   * would repeat every event.
   * @param {ts.TypeNode} node @returns {string | undefined}
   */
  #derived(node) {
    const { checker } = this;
    /** @param {readonly ts.TypeNode[]} nodes @returns {ts.Type[]} */
    const typesOf = (nodes) => nodes.map((node) => checker.getTypeFromTypeNode(node));
    if (ts.isIntersectionTypeNode(node)) {
      const types = typesOf(node.types);
      if (!types.some((type) => type.isUnion() && this.#reference(type))) return undefined;
      return types.map((type) => this.print(type)).join(' & ');
    }
    if (!ts.isTypeReferenceNode(node) || !node.typeArguments) return undefined;
    const symbol = checker.getSymbolAtLocation(node.typeName);
    // Only the language's own, such as `Readonly`. A library's `InferOutput` would show its schema.
    if (!symbol?.declarations?.[0]?.getSourceFile().fileName.includes('/typescript/lib/'))
      return undefined;
    return this.#applied(symbol, typesOf(node.typeArguments));
  }

  /** @param {ts.Symbol | undefined} symbol @param {readonly ts.Type[]} types @returns {string | undefined} */
  #applied(symbol, types = []) {
    const name = this.#nameOf(symbol);
    const [subject] = types;
    if (!name || !subject) return name;
    // By name, these would also show the members that they leave out.
    if (/^(Pick|Omit|Extract|Exclude)$/.test(name) && !this.#reference(subject)) return undefined;
    return `${name}<${types.map((type) => this.print(type)).join(', ')}>`;
  }

  /** @param {ts.Type} type @returns {string} */
  print(type) {
    const depth = this.#open.indexOf(type);
    return (
      this.#reference(type) ??
      (depth < 0 ? this.#spell(type) : `(the type ${this.#open.length - depth} out from here)`)
    );
  }

  /** @param {ts.Symbol | undefined} symbol @returns {string | undefined} */
  #nameOf(symbol) {
    if (!symbol || symbol.name.startsWith('__')) return undefined;
    const isForeign = symbol.declarations?.some((node) => !isOurs(node));
    return this.names.get(symbol) ?? (isForeign ? symbol.name : undefined);
  }

  /** @param {ts.Type} type @returns {string | undefined} The type by name, if a user can name it. */
  #reference(type) {
    const { checker } = this;
    const alias =
      this.#aliases.get(type) ?? this.#applied(type.aliasSymbol, type.aliasTypeArguments);
    if (alias) return alias;
    if (type.flags & TypeFlags.TypeParameter) return checker.typeToString(type);

    const name = this.#nameOf(type.symbol);
    if (!name || !(type.flags & TypeFlags.Object)) return undefined;
    const reference = /** @type {ts.TypeReference} */ (type);
    if (reference.objectFlags & ObjectFlags.Anonymous) return `typeof ${name}`;
    const count = reference.target?.typeParameters?.length ?? 0;
    const types = count > 0 ? checker.getTypeArguments(reference).slice(0, count) : [];
    return this.#applied(type.symbol, types);
  }

  /** @param {ts.Type} type @returns {string} */
  #spell(type) {
    this.#open.push(type);
    const text = this.#structure(type);
    this.#open.pop();
    return text;
  }

  /** @param {ts.Type} type @returns {string} */
  #structure(type) {
    const { checker } = this;
    if (type.isUnion()) return either(this.#alternatives(type));
    if (checker.isTupleType(type)) {
      const tuple = /** @type {ts.TupleTypeReference} */ (type);
      const { elementFlags, readonly } = tuple.target;
      const items = elementFlags.map((flags, index) => {
        const item = this.print(/** @type {ts.Type} */ (checker.getTypeArguments(tuple)[index]));
        if (flags & ts.ElementFlags.Variable) return `...${item}`;
        return flags & ts.ElementFlags.Optional ? `${item}?` : item;
      });
      return `${readonly ? 'readonly ' : ''}[${items.join(', ')}]`;
    }
    if (type.flags & TypeFlags.Conditional) {
      const { checkType, extendsType, root } = /** @type {ts.ConditionalType} */ (type);
      const [yes, no] = [root.node.trueType, root.node.falseType].map((node) =>
        this.print(checker.getTypeFromTypeNode(node)),
      );
      return `(${this.print(checkType)} extends ${this.print(extendsType)} ? ${yes} : ${no})`;
    }
    if (type.flags & TypeFlags.IndexedAccess) {
      const { objectType, indexType } = /** @type {ts.IndexedAccessType} */ (type);
      return `${this.print(objectType)}[${this.print(indexType)}]`;
    }
    const isMapped = /** @type {ts.ObjectType} */ (type).objectFlags & ObjectFlags.Mapped;
    const hasMembers = type.getProperties().length + checker.getIndexInfosOfType(type).length > 0;
    if (type.isIntersection() || (type.flags & TypeFlags.Object && (!isMapped || hasMembers))) {
      return this.#object(type);
    }
    const flags = TypeFormatFlags.NoTruncation | TypeFormatFlags.InTypeAlias;
    return checker.typeToString(type, undefined, flags).replace(/import\("[^"]*"\)\./g, '');
  }

  /** @param {ts.UnionType} union @returns {string[]} Sorted, since the compiler's order varies. */
  #alternatives(union) {
    // The compiler flattens `Named | undefined`, and keeps what was written as its `origin`.
    const { origin } = /** @type {{ origin?: ts.Type }} */ (union);
    let types = (origin?.isUnion() ? origin : union).types;
    for (const named of this.#aliases.keys()) {
      if (named === union || !named.isUnion() || !named.types.every((t) => types.includes(t)))
        continue;
      types = [named, ...types.filter((type) => !named.types.includes(type))];
    }
    const texts = types.flatMap((type) =>
      type.isUnion() && !this.#reference(type)
        ? this.#alternatives(type)
        : [grouped(this.print(type))],
    );
    const isBoolean = texts.includes('true') && texts.includes('false');
    const joined = texts.map((text) =>
      isBoolean && /^(true|false)$/.test(text) ? 'boolean' : text,
    );
    return [...new Set(joined)].sort();
  }

  /** @param {ts.Type} type @returns {ts.Type[]} What it extends or intersects that has a name. */
  #namedBases(type) {
    const target = /** @type {ts.TypeReference} */ (type).target ?? type;
    const inherited = target.isClassOrInterface() ? this.checker.getBaseTypes(target) : [];
    return (type.isIntersection() ? type.types : inherited).flatMap((base) =>
      this.#reference(base) || !(base.flags & TypeFlags.StructuredType)
        ? [base]
        : this.#namedBases(base),
    );
  }

  /** @param {ts.Type} type @returns {string} Its named bases, and the members that it adds. */
  #object(type) {
    const { checker } = this;
    const bases = this.#namedBases(type);
    const inherited = new Set(bases.flatMap((base) => base.getProperties().flatMap(originsOf)));
    /** @param {ts.Symbol} member @returns {boolean} */
    const isOwn = (member) =>
      member.name !== 'prototype' &&
      (member.declarations?.some(isOurs) ?? true) &&
      originsOf(member).some((origin) => !inherited.has(origin));
    const calls = type.getCallSignatures();
    const members = [
      ...type.getConstructSignatures().map((signature) => `new ${this.#signature(signature)}`),
      ...calls.map((signature) => this.#signature(signature)),
      ...checker
        .getIndexInfosOfType(type)
        .map(({ keyType, type }) => `[${this.print(keyType)}]: ${this.print(type)}`),
      ...type
        .getProperties()
        .filter(isOwn)
        .sort((a, b) => (a.name < b.name ? -1 : 1))
        .flatMap((member) => this.#member(member)),
    ];
    const isFunction = calls.length === 1 && members.length === 1;
    const own = isFunction ? members : [braces(members)];
    if (bases.length === 0) return own.join('');
    const parts = [...bases.map((base) => this.print(base)), ...(members.length > 0 ? own : [])];
    return parts.map(grouped).join(' & ');
  }

  /** @param {ts.Symbol} member @returns {string[]} Nothing, for a private one. */
  #member(member) {
    const [node] = member.declarations ?? [];
    const modifiers = node ? ts.getCombinedModifierFlags(node) : 0;
    if (modifiers & ModifierFlags.Private || member.name.startsWith('#')) return [];
    const isGetter = (member.flags & SymbolFlags.Accessor) === SymbolFlags.GetAccessor;
    const prefix =
      (modifiers & ModifierFlags.Protected ? 'protected ' : '') +
      (modifiers & ModifierFlags.Readonly || isGetter ? 'readonly ' : '');
    const isOptional = Boolean(member.flags & SymbolFlags.Optional);
    const type = this.checker.getTypeOfSymbol(member);
    return [prefix + this.#named(this.checker.symbolToString(member), type, isOptional)];
  }

  /** @param {string} name @param {ts.Type} type @param {boolean} isOptional @returns {string} */
  #named(name, type, isOptional) {
    if (!isOptional || !type.isUnion())
      return `${name}${isOptional ? '?' : ''}: ${this.print(type)}`;
    const texts = this.#reference(type) ? [this.print(type)] : this.#alternatives(type);
    return `${name}?: ${either(texts.filter((text) => text !== 'undefined'))}`;
  }

  /** @param {ts.Signature} signature @returns {string} */
  #signature(signature) {
    const { checker } = this;
    const parameters = signature.parameters.map((parameter) => {
      const node = parameter.valueDeclaration;
      const declared = node && ts.isParameter(node) ? node : undefined;
      const name = parameter.name.startsWith('__') ? 'options' : parameter.name;
      const isOptional = Boolean(declared && checker.isOptionalParameter(declared));
      const text = this.#named(name, checker.getTypeOfSymbol(parameter), isOptional);
      return declared?.dotDotDotToken ? `...${text}` : text;
    });
    const guard = checker.getTypePredicateOfSignature(signature);
    const result = guard?.type
      ? `${guard.parameterName ?? 'this'} is ${this.print(guard.type)}`
      : this.print(signature.getReturnType());
    return `${this.#generics(signature.typeParameters)}(${parameters.join(', ')}) => ${result}`;
  }

  /** @param {readonly ts.Type[]} [parameters] @returns {string} */
  #generics(parameters = []) {
    const texts = parameters.map((parameter) => {
      const [node] = parameter.symbol.declarations ?? [];
      const written = node && ts.isTypeParameterDeclaration(node) ? node : undefined;
      /** @param {string} sign @param {ts.TypeNode | undefined} type @returns {string} */
      const clause = (sign, type) =>
        type ? ` ${sign} ${this.print(this.checker.getTypeFromTypeNode(type))}` : '';
      return (
        parameter.symbol.name +
        clause('extends', written?.constraint) +
        clause('=', written?.default)
      );
    });
    return texts.length > 0 ? `<${texts.join(', ')}>` : '';
  }
}

/**
 * Lists each entry's exports, and then the type of each. A class is there twice: the type of its
 * instances, and the constant that constructs them.
 * @param {{ specifier: string, file: string }[]} entries @returns {string[]}
 */
export function describeExports(entries) {
  /** @param {string} file @returns {string} */
  const typingsOf = (file) => path.resolve(root, file.replace(/\.js$/, '.d.ts'));
  const program = ts.createProgram(
    entries.map(({ file }) => typingsOf(file)),
    { module: ts.ModuleKind.NodeNext, types: ['node'], strict: true },
  );
  const checker = program.getTypeChecker();
  /** @type {Map<ts.Symbol, string>} */
  const names = new Map();

  const lists = entries.flatMap(({ specifier, file }) => {
    const source = program.getSourceFile(typingsOf(file));
    const module = source && checker.getSymbolAtLocation(source);
    // These are made from the manifest, whose elements are listed in their own right.
    const isGenerated = specifier.startsWith('liveturn/types/');
    const symbols = module && !isGenerated ? checker.getExportsOfModule(module) : [];
    // A translation's default export only repeats the keys of `Strings`.
    for (const symbol of symbols.filter(({ name }) => name !== 'default')) {
      const isAlias = symbol.flags & SymbolFlags.Alias;
      names.set(isAlias ? checker.getAliasedSymbol(symbol) : symbol, symbol.name);
    }
    return [specifier, ...symbols.map(({ name }) => `  ${name}`).sort()];
  });
  const printer = new TypePrinter(checker, names);
  const declarations = [...names]
    .map(([symbol, name]) => `${name}\0${printer.declarations(symbol, name).join('\n')}`)
    .sort()
    .map((entry) => entry.slice(entry.indexOf('\0') + 1).replace(/ +$/gm, ''));
  return ['## Exports', ...lists, '', '## Declarations', ...new Set(declarations), ''];
}
