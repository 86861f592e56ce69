import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { estimateTokens } from "../../src/tokens/estimate.js";

function expectClose(definition) {
  const real = countTokens(JSON.stringify(definition));
  expect(Math.abs(estimateTokens(definition) / real - 1)).toBeLessThanOrEqual(0.15);
}

/** Each text is a tool's description and those of its two parameters, with "|" between them. */
const languages = {
  English:
    "Find a customer's orders. Use it when the customer asks where a parcel is or wants to see earlier purchases.|The customer's email address.|The largest number of orders to return.",
  German:
    "Sucht die Bestellungen eines Kunden. Verwende es, wenn der Kunde nach einem Paket fragt oder frühere Einkäufe sehen möchte.|Die E-Mail-Adresse des Kunden.|Höchste Anzahl der zurückgegebenen Bestellungen.",
  French:
    "Recherche les commandes d'un client. À utiliser lorsque le client demande où se trouve un colis ou souhaite voir ses achats précédents.|L'adresse électronique du client.|Nombre maximal de commandes à renvoyer.",
  Spanish:
    "Busca los pedidos de un cliente. Úsala cuando el cliente pregunte dónde está un paquete o quiera ver sus compras anteriores.|La dirección de correo del cliente.|Número máximo de pedidos que se devuelven.",
  Polish:
    "Wyszukuje zamówienia klienta. Użyj, gdy klient pyta, gdzie jest paczka, lub chce zobaczyć wcześniejsze zakupy.|Adres poczty elektronicznej klienta.|Największa liczba zwracanych zamówień.",
  Turkish:
    "Bir müşterinin siparişlerini bulur. Müşteri kargosunun nerede olduğunu sorduğunda veya önceki alışverişlerini görmek istediğinde kullanın.|Müşterinin e-posta adresi.|Döndürülecek en fazla sipariş sayısı.",
  Indonesian:
    "Mencari pesanan seorang pelanggan. Gunakan ketika pelanggan menanyakan keberadaan paket atau ingin melihat pembelian sebelumnya.|Alamat surel pelanggan.|Jumlah pesanan terbanyak yang dikembalikan.",
  Vietnamese:
    "Tìm các đơn hàng của một khách hàng. Dùng khi khách hỏi gói hàng đang ở đâu hoặc muốn xem những lần mua trước.|Địa chỉ thư điện tử của khách hàng.|Số đơn hàng tối đa được trả về.",
  Russian:
    "Ищет заказы покупателя. Используйте, когда покупатель спрашивает, где посылка, или хочет увидеть прошлые покупки.|Адрес электронной почты покупателя.|Наибольшее число возвращаемых заказов.",
  Greek:
    "Βρίσκει τις παραγγελίες ενός πελάτη. Χρησιμοποιήστε το όταν ο πελάτης ρωτά πού είναι ένα δέμα ή θέλει να δει παλαιότερες αγορές.|Η ηλεκτρονική διεύθυνση του πελάτη.|Ο μέγιστος αριθμός παραγγελιών.",
  Arabic:
    "يبحث عن طلبات العميل. استخدمه عندما يسأل العميل عن مكان الطرد أو يريد رؤية مشترياته السابقة.|عنوان البريد الإلكتروني للعميل.|أكبر عدد من الطلبات التي يتم إرجاعها.",
  Hebrew:
    "מחפש את ההזמנות של לקוח. יש להשתמש כאשר הלקוח שואל היכן החבילה או רוצה לראות רכישות קודמות.|כתובת הדואר האלקטרוני של הלקוח.|המספר המרבי של הזמנות שיוחזרו.",
  Hindi:
    "ग्राहक के ऑर्डर खोजता है। जब ग्राहक पूछे कि पार्सल कहाँ है या पिछली खरीदारी देखना चाहे, तब इसका उपयोग करें।|ग्राहक का ईमेल पता।|लौटाए जाने वाले ऑर्डर की अधिकतम संख्या।",
  Thai: "ค้นหาคำสั่งซื้อของลูกค้า ใช้เมื่อลูกค้าถามว่าพัสดุอยู่ที่ไหนหรือต้องการดูรายการที่เคยซื้อ|ที่อยู่อีเมลของลูกค้า|จำนวนคำสั่งซื้อสูงสุดที่จะส่งกลับ",
  Chinese:
    "查找客户的订单。当客户询问包裹在哪里，或者想查看以前的购买记录时使用。|客户的电子邮件地址。|最多返回的订单数量。",
  "Traditional Chinese":
    "查詢客戶的訂單。當客戶詢問包裹在哪裡，或者想查看以前的購買紀錄時使用。|客戶的電子郵件地址。|最多傳回的訂單數量。",
  Japanese:
    "顧客の注文を検索します。荷物の場所を尋ねられたときや、過去の購入履歴を見たいときに使います。|顧客のメールアドレス。|返す注文の最大件数。",
  Korean:
    "고객의 주문을 검색합니다. 고객이 택배 위치를 묻거나 이전 구매 내역을 보고 싶어 할 때 사용합니다.|고객의 이메일 주소.|반환할 주문의 최대 개수.",
};

describe("the estimate is within 15% of o200k", () => {
  test.each(Object.entries(languages))("in %s", (_, text) => {
    const [description, email, limit] = text.split("|");
    const properties = {
      email: { type: "string", description: email },
      limit: { type: "integer", description: limit },
    };
    expectClose({ name: "find_orders", description, inputSchema: { type: "object", properties, required: ["email"] } });
  });

  const object = (properties) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const nullable = (schema) => ({ anyOf: [schema, { type: "null" }] });
  const shapes = {
    "no parameters": object({}),
    "deep nesting": object({
      a: object({ b: object({ c: { type: "array", items: object({ d: { type: "null" } }) } }) }),
    }),
    "strict unions": object({
      dueDate: nullable({ type: "string", format: "date-time" }),
      assignee_id: nullable({ type: "integer", minimum: -9007199254740991, maximum: 9007199254740991 }),
      parent: nullable({ $ref: "#/$defs/TreeNode" }),
    }),
    "upper-case enums": object({
      state: { type: "string", enum: ["PENDING_REVIEW", "APPROVED", "CHANGES_REQUESTED", "DISMISSED", "IN_PROGRESS"] },
      currency: { type: "string", enum: ["USD", "EUR", "GBP", "JPY", "CHF", "SEK", "NOK", "PLN"] },
    }),
    "patterns and addresses": object({
      slug: { type: "string", pattern: "^[a-z0-9]+(?:-[a-z0-9]+)*$" },
      page: { type: "string", description: "For example https://example.com/docs/v2/index.html?lang=en#top" },
    }),
    "Markdown and emoji": object({
      query: {
        type: "string",
        description: '⚠️ **Required.**\n\n- `is:open` for open ones ✅\n- `label:"bug"` for bugs 🐛',
      },
    }),
  };
  test.each(Object.entries(shapes))("with %s", (_, parameters) => {
    expectClose({ type: "function", function: { name: "update_record", parameters, strict: true } });
  });
});
