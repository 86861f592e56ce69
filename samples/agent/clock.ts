import { type Int, ToolError } from "toolgen";

const MILLISECONDS = { minutes: 60_000, hours: 3_600_000, days: 86_400_000 };

/**
 * Read the date and time on the clocks of one place. Use it for any question about local time.
 * @tool
 * @readOnly
 * @param zone - An IANA time zone, such as Europe/Lisbon.
 * @param at - The moment to look at; without one, now.
 * @returns The moment, and how it reads there.
 */
export function localTime(zone: string, at?: Date): { moment: Date; local: string } {
  const moment = at ?? new Date();
  try {
    return { moment, local: moment.toLocaleString("en-GB", { timeZone: zone, dateStyle: "full", timeStyle: "short" }) };
  } catch {
    throw new ToolError(`There is no time zone ${zone}. Use a name such as Asia/Tokyo.`);
  }
}

/**
 * Move a moment forwards or backwards. Use it instead of working out a date yourself.
 * @tool
 * @readOnly
 * @param from - The moment to start at.
 * @param amount - How far to move; negative goes back. @minimum -100000 @maximum 100000
 * @param unit - What the amount counts.
 * @returns The moment reached.
 */
export function addTime(from: Date, amount: Int, unit: "minutes" | "hours" | "days" = "days"): { moment: Date } {
  return { moment: new Date(from.getTime() + amount * MILLISECONDS[unit]) };
}
