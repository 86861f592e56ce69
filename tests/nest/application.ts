// One Nest application, and what its tools must do on every version of Nest.
import { expect } from "vitest";
import { run, toolgen, tsc } from "../support/project.js";

export const PACKAGES = ["class-validator", "class-transformer", "reflect-metadata", "rxjs", "@types/node"];

const app = `import "reflect-metadata";
import * as N from "@nestjs/common";
import { Body, Controller, createParamDecorator, Headers, Inject, Injectable, Module, Param, Query, Res, UseGuards } from "@nestjs/common";
import { APP_GUARD, REQUEST, Reflector } from "@nestjs/core";
import { Exclude, Expose, Transform, Type } from "class-transformer";
import { IsEmail, Max } from "class-validator";
import { map, of } from "rxjs";
import { tool } from "toolgen";

const requestOf = (context: N.ExecutionContext) => context.switchToHttp().getRequest();
const Me = createParamDecorator((_, context) => requestOf(context).user);
const Role = (role: string) => N.applyDecorators(N.SetMetadata("role", role), UseGuards(Roles));

@Injectable() class SignedIn { canActivate(context: N.ExecutionContext) {
  const request = requestOf(context);
  if (!request.headers["x-user"]) throw new N.UnauthorizedException("Sign in first.");
  request.user = { name: request.headers["x-user"] };
  return true;
} }
@Injectable({ scope: N.Scope.REQUEST }) class NotBanned {
  constructor(@Inject(REQUEST) private readonly request: any) {}
  canActivate() { return this.request.headers["x-user"] !== "banned"; }
}
@Injectable() class Roles {
  constructor(private readonly reflector: Reflector) {}
  canActivate(context: N.ExecutionContext) { return this.reflector.get("role", context.getHandler()) === requestOf(context).user.name; }
}
@Injectable() class NotSeven { canActivate(context: N.ExecutionContext) { return requestOf(context).params.id !== "7"; } }
@Injectable() class Envelope { intercept(_: unknown, next: N.CallHandler) { return next.handle().pipe(map((data) => ({ data, took: 1 }))); } }
@Injectable({ scope: N.Scope.REQUEST }) class Session { constructor(@Inject(REQUEST) readonly request: any) {} }

export class Refund {
  @IsEmail() to!: string;
  @Transform(({ value }) => value * 100) @Max(5000) amount!: number;
}
class Owner { name = "Kim"; @Exclude() hash = "secret"; @Expose({ groups: ["me"] }) mail?: string = "kim@example.com"; }
class Card { @Transform(({ value }) => value * 100) cents = 2; @Exclude() pin = "secret"; }
class GoldCard extends Card { @Exclude() code = { digits: "secret" }; }
@Exclude() class Badge { @Expose() label = "new"; owner = "secret"; }
class Wallet {
  @Type(() => Card) typed = new Map([["a", new GoldCard()]]);
  @Expose({ name: "shown" }) renamed = new Map([[1, [new Badge()]]]);
  @Transform(({ value }) => [...value.values()]) listed = new Map([["a", new Card()]]);
  nested = [new Map([["a", new Map([["b", new Badge()]])]])];
  unrelated = { owner: "secret" };
}
@Injectable() class Moves { intercept(_: unknown, next: N.CallHandler) { return next.handle().pipe(map((data) => ({ byName: data.byName, first: data.byName.kim }))); } }
class Filter { @Transform(({ value }) => JSON.parse(value)) where!: { size: number }; }

@Controller("shops") @UseGuards(NotSeven)
export class Shops {
  @tool() @N.Delete(":id") @Role("admin") remove(@Param("id", N.ParseIntPipe) id: number) { return { removed: id }; }
  @tool() @N.Post(":id") refund(@Param("id") shop: string, @Body() refund: Refund) { return [shop, refund.amount, refund instanceof Refund].join(); }
  @tool() @N.Get() list(@Me() me: { name: string }, @Headers("X-User") header: string, @Res({ passthrough: true }) response: any,
    @Query("page", new N.DefaultValuePipe(1), N.ParseIntPipe) page: number, note?: string) {
    response.header("x-page", page);
    return [me.name, header, page + 1, note].join();
  }
  @tool() @N.UseInterceptors(Envelope) owner(): Owner { return new Owner(); }
  @tool() undecorated(id: string) { return id; }
  @tool() @N.UseInterceptors(Envelope) streamed() { return of({ id: 1 }); }
  @tool() @N.UseInterceptors(Envelope) flag() { return true; }
  @tool() @N.Patch() patch(@Body() changes: Partial<Refund>) { return changes.amount; }
  @tool() @N.Get(":id/address") address(@Param("id") id: string, @Query("q") q: string, @N.Req() request: any): string { return request.method + request.url; }
  @tool() @N.Get(":shop/items/:id") item(@Param("id") id: string) { return id; }
  @tool() @N.Post("locked/:id") locked(@Param("id") id: string) { return id; }
  @tool() @N.UseInterceptors(N.ClassSerializerInterceptor) @N.SerializeOptions({ groups: ["me"] }) me(): Owner { return new Owner(); }
  @tool() @N.UseInterceptors(Moves, N.ClassSerializerInterceptor) @N.SerializeOptions({ groups: ["me"] })
  owners(): any { return { byName: new Map([["kim", new Owner()]]) }; }
  @tool() @N.UseInterceptors(N.ClassSerializerInterceptor) wallet(): any { return new Wallet(); }
  @tool() filtered(@Query() filter: Filter) { return filter.where.size; }
  @tool() taken(): void { throw new N.ConflictException({ errors: { mail: "taken" } }); }
  @tool() observed() { return of(1, 2); }
  @tool() missing(): void { throw new N.NotFoundException("No such shop."); }
  @tool() broken(): void { throw new Error("secret"); }
}
@Injectable()
export class Carts {
  constructor(private readonly session: Session) {}
  @tool() async mine(label: string): Promise<string> {
    await new Promise((resolve) => setTimeout(resolve, 5));
    return label + this.session.request.user.name;
  }
}
@Module({
  controllers: [Shops],
  providers: [Carts, Session, { provide: APP_GUARD, useClass: SignedIn }, { provide: APP_GUARD, useClass: NotBanned }],
})
export class App {
  configure(consumer: N.MiddlewareConsumer) {
    const admins = (request: any, response: any, next: () => void) => request.headers["x-user"] === "admin" ? next() : response.status(403).json({ message: "Admins only." });
    consumer.apply(admins).forRoutes({ path: "shops/locked/:any", method: N.RequestMethod.POST });
  }
}`;

const as = (user) => ({ request: { headers: user ? { "x-user": user } : {} } });
const forbidden = "Forbidden resource";
const [kim, card, badge] = [{ name: "Kim", mail: "kim@example.com" }, { cents: 200 }, { label: "new" }];
const calls = [
  ["remove", { id: 1 }, as("admin"), { removed: 1 }],
  ["remove", { id: 1 }, as("kim"), forbidden],
  ["remove", { id: 7 }, as("admin"), forbidden],
  ["remove", { id: 1.5 }, as("admin"), "Validation failed (numeric string is expected)"],
  ["remove", { id: 1 }, as(undefined), "Sign in first."],
  ["remove", { id: 1 }, {}, expect.stringContaining("request option")],
  ["refund", { shop: "a", refund: { to: "a@example.com", amount: 12 } }, as("kim"), "a,1200,true"],
  [
    "refund",
    { shop: "a", refund: { to: "a", amount: 51 } },
    as("kim"),
    "to must be an email; amount must not be greater than 5000",
  ],
  ["list", {}, as("kim"), "kim,kim,2,"],
  ["list", { page: 4, note: "n" }, as("kim"), "kim,kim,5,n"],
  ["list", { me: { name: "admin" } }, as("kim"), expect.stringContaining("me: unknown")],
  ["list", {}, as("banned"), forbidden],
  ["owner", {}, as("kim"), { name: "Kim" }],
  ["observed", {}, as("kim"), 2],
  ["undecorated", { id: "7" }, as("kim"), forbidden],
  ["streamed", {}, as("kim"), { id: 1 }],
  ["me", {}, as("kim"), { name: "Kim", mail: "kim@example.com" }],
  ["owners", {}, as("kim"), { byName: { kim }, first: kim }],
  [
    "wallet",
    {},
    as("kim"),
    {
      typed: { a: card },
      shown: { 1: [badge] },
      listed: [card],
      nested: [{ a: { b: badge } }],
      unrelated: { owner: "secret" },
    },
  ],
  ["filtered", { where: '{"size":2}' }, as("kim"), 2],
  ["taken", {}, as("kim"), '{"errors":{"mail":"taken"}}'],
  ["flag", {}, { request: { headers: { "X-User": "banned" } } }, forbidden],
  ["flag", {}, as("kim"), true],
  ["patch", { amount: 2 }, as("kim"), 200],
  ["patch", { to: "a" }, as("kim"), expect.stringContaining("must be an email")],
  ["address", { id: "a/b", q: "c" }, as("kim"), "GET/api/shops/a%2Fb/address?q=c"],
  ["item", { id: "1" }, as("kim"), expect.stringContaining('@Param("shop")')],
  ["locked", { id: "1" }, as("kim"), "Admins only."],
  ["locked", { id: "1" }, as("admin"), "1"],
  ["missing", {}, as("kim"), "No such shop."],
  ["broken", {}, as("kim"), "Internal server error"],
  ["mine", { label: "of " }, as("kim"), "of kim"],
  ["mine", { label: "of " }, as("sam"), "of sam"],
  ["mine", { label: "of " }, as("banned"), forbidden],
];

const main = `import { ValidationPipe } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { fromNest } from "toolgen/nest";
import { App, Carts, Shops } from "./app.js";
import { createTools } from "./tools.gen.js";
const app = await NestFactory.create(App, { logger: false, abortOnError: false });
await app.setGlobalPrefix("api").useGlobalPipes(new ValidationPipe({ transform: true })).init();
const tools = createTools({ ...fromNest(app), instances: [new Carts(undefined!)] });
const outside = createTools({ instances: [new Shops(), new Carts(undefined!)] });
const calls: any[] = ${JSON.stringify(calls.map((call) => call.slice(0, 3)))};
const results: any[] = await Promise.all([...calls.map(([name, args, options]) => tools.call(name, args, options)), outside.call("observed", {})]);
console.log(JSON.stringify(results.map((result) => (result.ok ? result.value : result.error.message))));
await app.close();`;

export const FILES = {
  "package.json": { type: "module" },
  "tsconfig.json": {
    compilerOptions: {
      strict: true,
      module: "nodenext",
      target: "es2023",
      types: ["node"],
      skipLibCheck: true,
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
      rootDir: ".",
      outDir: "dist",
    },
  },
  "toolgen.config.json": { module: "tools.gen.ts", rules: { "missing-tool-description": "off" } },
  "app.ts": app,
  "main.ts": main,
};

export async function expectPipelineToRun(cwd) {
  expect(await toolgen(["gen"], { cwd })).toMatchObject({ code: 0, stdout: expect.not.stringContaining("decorator") });
  expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
  const { stdout, stderr } = await run(process.execPath, ["dist/main.js"], { cwd });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual([
    ...calls.map((call) => call[3]),
    expect.stringContaining("createTools(fromNest(app))"),
  ]);
}
