import { notFound } from "../ui/notices.js";

export default () => notFound();
