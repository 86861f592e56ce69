import type { IncomingMessage } from "node:http";
import {
  Body,
  type CanActivate,
  Controller,
  createParamDecorator,
  type ExecutionContext,
  Get,
  Post,
  UnauthorizedException,
  UseGuards,
  ValidationPipe,
} from "@nestjs/common";
import { MaxLength } from "class-validator";
import { tool } from "toolgen";

type SignedInRequest = IncomingMessage & { user?: string };

const requestOf = (context: ExecutionContext): SignedInRequest => context.switchToHttp().getRequest();

/** Stands in for real authentication: it believes a header. */
class SignedIn implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const request = requestOf(context);
    const user = request.headers["x-user"];
    if (typeof user !== "string") throw new UnauthorizedException("Sign in first.");
    request.user = user;
    return true;
  }
}

const CurrentUser = createParamDecorator((_: unknown, context: ExecutionContext) => requestOf(context).user);

export class NewNote {
  /** What is to be remembered, in a sentence or two. */
  @MaxLength(200) text!: string;
}

@Controller("notes")
@UseGuards(SignedIn)
export class Notes {
  private readonly byUser = new Map<string, string[]>();

  /**
   * Keep a note for the signed-in user. Use it when they ask you to remember something.
   * @returns How many notes they have now.
   */
  @tool()
  @Post()
  addNote(@CurrentUser() user: string, @Body(new ValidationPipe({ expectedType: NewNote })) note: NewNote): number {
    const notes = [...this.listNotes(user), note.text];
    this.byUser.set(user, notes);
    return notes.length;
  }

  /**
   * List the signed-in user's notes. Use it to recall what they asked you to remember.
   * @returns The texts, oldest first.
   * @readOnly
   */
  @tool()
  @Get()
  listNotes(@CurrentUser() user: string): string[] {
    return this.byUser.get(user) ?? [];
  }
}
